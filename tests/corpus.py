"""A small, seeded collection with four plain subjects."""

import json
import random

SUBJECTS = {
    "sea": "harbour anchor sailor mast tide lighthouse hull compass voyage dock rudder keel",
    "kitchen": "oven flour butter recipe dough pastry yeast skillet garlic sauce ladle whisk",
    "sky": "telescope galaxy orbit comet nebula planet eclipse asteroid quasar meteor moon pulsar",
    "music": "violin melody chorus tempo piano concert sonata cello rhythm opera flute octave",
}
PHRASES = {"sea": "fishing boat", "kitchen": "olive oil", "sky": "Milky Way", "music": "brass band"}
WORDS = {subject: words.split() for subject, words in SUBJECTS.items()}
GLUE = ["of the", "and a", "with the", "is in the", "for a", "or the"]


def text_about(subject, rng):
    """Uses half of the subject's words, which leaves the others to be related terms."""
    words = [*rng.sample(WORDS[subject], 6), PHRASES[subject]]
    sentences = []
    for _ in range(6):
        first, *others = rng.sample(words, 4)
        sentences.append(f"The {first} {' '.join(f'{rng.choice(GLUE)} {w}' for w in others)}.")
    return " ".join(sentences)


def records(count=200, seed=0):
    rng = random.Random(seed)
    made = []
    for number in range(count):
        subject = list(SUBJECTS)[number % len(SUBJECTS)]
        text = text_about(subject, rng)
        title = text.split()[1]
        made.append({"id": f"{subject}-{number}", "title": title, "text": text, "kind_s": subject})
    return made


def write_jsonl(path, items):
    path.write_text("".join(json.dumps(item) + "\n" for item in items), encoding="utf-8")
    return path
