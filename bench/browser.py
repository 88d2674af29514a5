"""Opens reports in headless Chromium, through the DevTools protocol on a pipe."""
import base64
import json
import os
import select
import subprocess
import tempfile
from pathlib import Path
from typing import Any

PATIENCE_S = 300


class Browser:
    """One tab. `problems` and `requests` hold what the last page logged and asked for."""

    def __init__(self) -> None:
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # Chromium reads commands on descriptor 3 and answers on 4.
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", "chromium", "--headless", "--no-sandbox",
             "--disable-gpu", "--hide-scrollbars", "--no-first-run", "--disable-background-networking",
             "--disable-component-update", "--disable-extensions", "--remote-debugging-pipe",
             f"--user-data-dir={self._profile.name}"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0)
        self._unread = b""
        self._calls = 0
        self._session: dict[str, str] = {}
        self._loaded = False
        self.problems: list[str] = []
        self.requests: list[str] = []
        tab = self.call("Target.createTarget", url="about:blank")["targetId"]
        self._session = {"sessionId": self.call("Target.attachToTarget", targetId=tab, flatten=True)["sessionId"]}
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def __enter__(self) -> "Browser":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.terminate()
        self._process.communicate()
        self._profile.cleanup()

    def _receive(self) -> dict[str, Any]:
        assert self._process.stdout
        while b"\0" not in self._unread:
            ready = select.select([self._process.stdout], [], [], PATIENCE_S)[0]
            more = os.read(self._process.stdout.fileno(), 1 << 20) if ready else b""
            if not more:
                raise RuntimeError("Chromium does not answer")
            self._unread += more
        text, self._unread = self._unread.split(b"\0", 1)
        message: dict[str, Any] = json.loads(text)
        event, details = message.get("method"), message.get("params", {})
        if event == "Page.loadEventFired":
            self._loaded = True
        elif event == "Network.requestWillBeSent":
            self.requests.append(details["request"]["url"])
        elif event in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"):
            self.problems.append(json.dumps(details)[:1000])
        return message

    def call(self, method: str, **parameters: Any) -> Any:
        assert self._process.stdin
        self._calls += 1
        request = {"id": self._calls, "method": method, "params": parameters, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        while (answer := self._receive()).get("id") != self._calls:
            pass
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def evaluate(self, expression: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["result"].get("description", expression))
        return answer["result"].get("value")

    def open(self, page: Path, width: int = 1140) -> None:
        """Returns once the figures are drawn."""
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=900, deviceScaleFactor=1, mobile=False)
        self._loaded, self.problems, self.requests = False, [], []
        self.call("Page.navigate", url=page.resolve().as_uri())
        while not self._loaded:
            self._receive()
        self.evaluate("window.drawn")

    def picture(self, selector: str, scale: float = 1) -> bytes:
        """A PNG of the box round all elements that match."""
        clip = self.evaluate(f"""(() => {{
            const boxes = [...document.querySelectorAll({json.dumps(selector)})].map(e => e.getBoundingClientRect());
            const x = Math.min(...boxes.map(box => box.left)), y = Math.min(...boxes.map(box => box.top));
            return {{x: x + scrollX, y: y + scrollY, width: Math.max(...boxes.map(box => box.right)) - x,
                     height: Math.max(...boxes.map(box => box.bottom)) - y}};
        }})()""")
        shot = self.call("Page.captureScreenshot", clip={**clip, "scale": scale}, captureBeyondViewport=True)
        return base64.b64decode(shot["data"])
