"""HTTP to one Solr, with every failure as a plain message."""

import json
from collections.abc import Mapping
from typing import Any

import requests

from synotag.core.errors import InputError, SolrError
from synotag.core.settings import Settings

Params = Mapping[str, Any]
Reply = dict[str, Any]

CONNECT_SECONDS = 10


class Client:
    def __init__(self, base: str, login: tuple[str, str] | None, settings: Settings) -> None:
        self.base = base
        self._timeout = (min(CONNECT_SECONDS, settings.solr_timeout), settings.solr_timeout)
        self._session = requests.Session()
        user, password = login or (settings.solr_user, "")
        password = password or settings.solr_password.get_secret_value()
        if user:
            self._session.auth = requests.auth.HTTPBasicAuth(user.encode(), password.encode())
        for file in (settings.solr_ca, settings.solr_client_cert):
            if file and not file.exists():
                raise InputError(f"The certificate file {file} does not exist.")
        # Reading the environment costs more than a query does, so it is read once.
        self._transport = self._session.merge_environment_settings(
            base,
            proxies={},
            stream=False,
            verify=str(settings.solr_ca) if settings.solr_ca else True,
            cert=str(settings.solr_client_cert) if settings.solr_client_cert else None,
        )
        self._session.trust_env = False

    def get(self, path: str, params: Params | None = None) -> Reply:
        return self._send("GET", path, params or {})

    def post_form(self, path: str, form: Params) -> Reply:
        return self._send("POST", path, {}, data=form)

    def post_json(self, path: str, body: Any, params: Params | None = None) -> Reply:
        return self.post_bytes(path, json.dumps(body).encode(), "application/json", params or {})

    def post_bytes(self, path: str, body: bytes, media_type: str, params: Params) -> Reply:
        return self._send("POST", path, params, data=body, headers={"Content-Type": media_type})

    def _send(self, method: str, path: str, params: Params, **request: Any) -> Reply:
        url = f"{self.base}/{path}"
        try:
            response = self._session.request(
                method,
                url,
                params={"wt": "json", "indent": "false", "json.nl": "map", **params},
                timeout=self._timeout,
                allow_redirects=False,
                **self._transport,
                **request,
            )
        except requests.exceptions.SSLError as error:
            raise SolrError(
                f"TLS with {self.base} failed: {_root_cause(error)}. Check that it speaks https, "
                "and name its certificate authority's file in solr_ca."
            ) from None
        except requests.ReadTimeout:
            raise SolrError(
                f"Solr at {self.base} did not answer in {self._timeout[1]:g} s (solr_timeout)."
            ) from None
        except requests.RequestException as error:
            raise SolrError(
                f"Cannot reach Solr at {self.base}: {_root_cause(error)}. Is it running?"
            ) from None
        return _reply(url, response)


def _reply(url: str, response: requests.Response) -> Reply:
    status = response.status_code
    if status in (401, 403):
        advice = "Check solr_user and solr_password" if status == 401 else "The user lacks a right"
        raise SolrError(f"Solr refused {url} (HTTP {status}). {advice}.", status)
    if response.is_redirect:
        raise SolrError(
            f"{url} redirects to {response.headers['Location']}. Check the URL.", status
        )
    try:
        reply = json.loads(response.content)
    except ValueError:
        reply = None
    if not isinstance(reply, dict):
        raise SolrError(f"{url} does not answer as Solr does (HTTP {status}). Check it.", status)
    problem = reply.get("error") or reply.get("failure") or reply.get("errors")
    if problem or not response.ok:
        if isinstance(problem, dict):
            problem = problem.get("details") or problem.get("msg") or problem
        reason = str(problem or reply.get("message") or response.reason)[:600]
        raise SolrError(f"Solr refused {url} (HTTP {status}): {reason}", status)
    return reply


def _root_cause(error: BaseException) -> str:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return getattr(error, "strerror", None) or type(error).__name__
