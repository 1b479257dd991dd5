"""The benchmark's calls through Inspect: each item for so many epochs, scored by a pattern, to a log."""

import json
import resource
import sys

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import get_model
from inspect_ai.scorer import pattern
from inspect_ai.solver import generate

base_url, items_file, runs, concurrency = sys.argv[1:]
with open(items_file) as file:
    samples = [Sample(id=item["id"], input=item["text"], target="50") for item in json.load(file)]

model = get_model("openai-api/bench/bench", base_url=base_url, api_key="none")
task = Task(dataset=samples, solver=generate(), scorer=pattern(r"(\d+)"), epochs=int(runs))
[log] = eval(task, model=model, max_connections=int(concurrency), display="none", log_dir="logs")
if log.status != "success":
    sys.exit(str(log.error))

with open("peak", "w") as file:
    file.write(str(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss))
