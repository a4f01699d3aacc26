"""A real MJPEG server on loopback that plays a film as a camera would: in real time."""

import base64
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2

from gemji.cameras import open_source


class StreamServer:
    """Plays from the first request on, watched or not, and then holds the last frame.

    `login` is `user:password`. `speed` above 1 hurries the film.
    """

    def __init__(self, film, *, login=None, speed=1.0):
        self.connections = 0
        self.seconds = 0.0
        """Where the film has got to."""
        self.finished = threading.Event()
        self.repaint = lambda picture: picture
        self._film = open_source(str(film))
        self._login, self._speed = login, speed
        self._jpeg = None
        self._news = threading.Condition()
        self._asked = threading.Event()
        self._closing = threading.Event()
        self._drops = 0
        self._away_until = self._frozen_until = 0.0
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.port = self._server.server_port
        self.url = f"http://{login + '@' if login else ''}127.0.0.1:{self.port}/video"
        self._threads = [
            threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True),
            threading.Thread(target=self._play, daemon=True),
        ]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *exception):
        self._closing.set()
        self._asked.set()
        self._server.shutdown()
        self._server.server_close()
        for thread in self._threads:
            thread.join()

    def drop(self, seconds=0.0):
        """Cuts every connection, and turns new ones away for so long."""
        self._away_until = time.monotonic() + seconds
        self._drops += 1

    def freeze(self, seconds):
        """Keeps connections open but sends nothing, as a phone out of range does."""
        self._frozen_until = time.monotonic() + seconds

    def _play(self):
        self._asked.wait()
        began = time.monotonic()
        with self._film as film:
            for frame in film:
                if self._closing.wait(began + frame.seconds / self._speed - time.monotonic()):
                    return
                self.seconds = frame.seconds
                self._publish(cv2.imencode(".jpg", self.repaint(frame.picture))[1].tobytes())
        self.finished.set()
        while not self._closing.wait(1 / 15):
            self._publish(self._jpeg)

    def _publish(self, jpeg):
        with self._news:
            self._jpeg = jpeg
            self._news.notify_all()

    def _answer(self, request):
        password = f"Basic {base64.b64encode((self._login or '').encode()).decode()}"
        if self._login and request.headers["Authorization"] != password:
            request.send_response(401)
            request.send_header("WWW-Authenticate", 'Basic realm="camera"')
            request.end_headers()
        elif time.monotonic() < self._away_until:
            request.send_error(503)
        else:
            request.send_response(200)
            request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            request.end_headers()
            self.connections += 1
            self._asked.set()
            self._send_frames(request.wfile)

    def _send_frames(self, connection):
        drops = self._drops
        while drops == self._drops and not self._closing.is_set():
            with self._news:
                fresh, jpeg = self._news.wait(0.1), self._jpeg
            if fresh and time.monotonic() >= self._frozen_until:
                head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n"
                connection.write(head % len(jpeg) + jpeg + b"\r\n")

    def _handler(self):
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                with suppress(ConnectionError):
                    answer(self)

            def log_message(self, *details):
                pass

        return Handler
