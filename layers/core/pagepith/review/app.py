"""The review's web application. A page's words reach the browser only as JSON, and are shown only as text."""

from importlib.resources import files
from threading import Lock

from flask import Flask, Response, abort, request
from pydantic import ValidationError

from pagepith.errors import PagepithError
from pagepith.review.edits import Edit
from pagepith.review.folder import Folder, View

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_app(folder: Folder) -> Flask:
    app, lock = Flask(__name__), Lock()
    # Other host names are refused, to prevent DNS rebinding.
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]

    @app.before_request
    def check_request() -> None:
        if request.method not in ("GET", "HEAD") and request.origin != request.host_url.rstrip("/"):
            abort(403)
        if (request.view_args or {}).get("number", -1) >= len(folder):
            abort(404)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(PagepithError)
    @app.errorhandler(OSError)
    @app.errorhandler(ValidationError)
    def report(error: Exception) -> tuple[View, int]:
        return {"error": str(error)}, 422

    @app.get("/")
    def index() -> Response:
        return app.send_static_file("index.html")

    @app.get("/report.css")
    def shared_look() -> Response:
        return Response(files("pagepith.explain").joinpath("report.css").read_bytes(), mimetype="text/css")

    @app.get("/pages")
    def listing() -> View:
        with lock:
            return folder.listing()

    @app.get("/pages/<int:number>")
    def page(number: int) -> View:
        with lock:
            return folder.page(number)

    @app.post("/pages/<int:number>/edit")
    def edit(number: int) -> View:
        with lock:
            return folder.edit(number, Edit.model_validate_json(request.get_data()))

    @app.post("/pages/<int:number>/<any(save, undo):action>")
    def conclude(number: int, action: str) -> View:
        with lock:
            return folder.save(number) if action == "save" else folder.undo(number)

    return app
