"""What every other part needs: documents, settings, errors, progress and batches."""
