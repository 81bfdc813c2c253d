"""An empty FastAPI route with the service's models: the most that one worker could answer."""

from fastapi import FastAPI

from app.service.schemas import Single
from jobnorm import Alternative, Result

app = FastAPI()
_OTHERS = [Alternative("15-1253.00", "Software Quality Assurance Analysts and Testers", 0.02)] * 2
_RESULT = Result(
    "", "matched", None, "15-1252.00", "15-1252", "Software Developers", 0.94, _OTHERS, None, "0" * 12
)


@app.post("/normalize")
async def normalize(single: Single) -> Result:
    return _RESULT


@app.get("/health")
async def health() -> str:
    return "ok"
