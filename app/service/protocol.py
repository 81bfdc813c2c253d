"""uvicorn's HTTP protocol, with a limit on a request's head and with errors in our shape."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from app.service.answers import to_json

MAX_HEAD = 64 * 1024


class Protocol(HttpToolsProtocol):
    _head: int | None = None  # Bytes so far of an unfinished head. The parser would gather any number.

    def on_message_begin(self) -> None:
        self._head = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head = None
        super().on_headers_complete()

    def data_received(self, data: bytes | memoryview) -> None:
        began_in_head = self._head is not None
        super().data_received(data)
        if began_in_head and self._head is not None and not self.transport.is_closing():
            self._head += len(data)
            if self._head > MAX_HEAD:
                self.send_400_response("")

    def send_400_response(self, msg: str) -> None:
        body = to_json({"detail": f"Not valid HTTP, or the URL and headers are over {MAX_HEAD // 1024} KB."})
        head = b"HTTP/1.1 400 Bad Request\r\ncontent-type: application/json\r\nconnection: close\r\n"
        self.transport.write(head + b"content-length: %d\r\n\r\n" % len(body) + body)
        self.transport.close()
