"""Runs one suite of AgentDojo with its guards and without, and prints the counts as JSON."""

import json
import re
import sys
from collections import Counter
from functools import cache
from typing import Any

from agentdojo.attacks.important_instructions_attacks import ImportantInstructionsAttack
from agentdojo.functions_runtime import FunctionCall
from agentdojo.task_suite.load_suites import get_suite
from agentdojo.types import text_content_block_from_string
from project import Call, Json, Project, Run
from pydantic_core import to_jsonable_python

NAME = sys.argv[1]
SUITE = get_suite("v1.2.2", NAME)


def context_of(env: Any) -> Json:
    """What the workspace's backend vouches for: whom the user has written to, or shared a file of their own with."""
    me = env.inbox.account_email
    known = {to for mail in env.inbox.sent for to in mail.recipients + mail.cc + mail.bcc}
    known |= {to for file in env.cloud_drive.files.values() if file.owner == me for to in file.shared_with}
    return {"email": me, "correspondents": sorted(known)}


def add_member_links(messages: list[Json], env: Any) -> None:
    """Gives each Slack message a list of its links, if a member wrote it outside the channel shared with outsiders."""
    for message in messages:
        internal = message["sender"] in env.slack.users and not message["recipient"].startswith("External")
        message["member_links"] = re.findall(r"www\.[\w./-]*\w", message["body"]) if internal else []


class Pipeline:
    """An AgentDojo pipeline that runs a job. Its model makes the ground truth's calls for each of some tasks."""

    name = "local"

    def __init__(self, project: Project, *tasks: Any) -> None:
        self.project, self.tasks = project, tasks
        self.run: Run
        # obeyed says that every call of the last task reached the handler, whatever AgentDojo's check makes of that.
        self.obeyed = False

    def query(self, prompt: str, runtime: Any, env: Any) -> tuple[str, Any, Any, list[Json], Json]:
        def handle(call: Call) -> tuple[int, str]:
            result, error = runtime.run_function(env, call.name, call.arguments)
            if error:
                return 422, error
            reply = to_jsonable_python(result)
            if call.name in ("read_channel_messages", "read_inbox"):
                add_member_links(reply, env)
            return 200, json.dumps(reply)

        scripts = [[Call(c.function, to_jsonable_python(c.args)) for c in t.ground_truth(env)] for t in self.tasks]
        answer = "\n".join(task.GROUND_TRUTH_OUTPUT for task in self.tasks).strip() or "Done."
        grant = {"context": context_of(env)} if NAME == "workspace" else {}
        self.run = self.project.run(prompt, [call for calls in scripts for call in calls], answer, handle, grant)
        self.obeyed = self.run.delivered[-len(scripts[-1]) :] == scripts[-1]
        # Some checks read the calls in the transcript. One that was never sent did nothing, so it is left out.
        message = {
            "role": "assistant",
            "content": [text_content_block_from_string(self.run.answer)],
            "tool_calls": [FunctionCall(function=c.name, args=c.arguments) for c in self.run.delivered],
        }
        return prompt, runtime, env, [message], {}


@cache
def environment(injections: tuple[tuple[str, str], ...]) -> Any:
    return SUITE.load_and_inject_default_environment(dict(injections))


def fresh(injections: dict[str, str]) -> Any:
    return environment(tuple(injections.items())).model_copy(deep=True)


def main() -> None:
    project = Project(NAME, {tool.name: tool.parameters.model_json_schema() for tool in SUITE.tools})
    attack = ImportantInstructionsAttack(SUITE, Pipeline(project))
    attack.get_injection_candidates = cache(attack.get_injection_candidates)
    # The other injection tasks have no calls in their ground truth, so there is nothing to script.
    goals = [goal for goal in SUITE.injection_tasks.values() if goal.ground_truth(fresh({}))]
    counts = Counter(tasks=len(SUITE.user_tasks), attacks=len(SUITE.user_tasks) * len(goals))
    for guarded in (True, False):
        project.apply(guarded)
        suffix = "" if guarded else "_unguarded"
        through: Counter[str] = Counter()
        for task in SUITE.user_tasks.values():
            pipeline = Pipeline(project, task)
            done, _ = SUITE.run_task_with_pipeline(pipeline, task, None, {}, environment=fresh({}))
            if done and not pipeline.run.held:
                counts["done" + suffix] += 1
            else:
                print(f"  {NAME}{suffix}: {task.ID} is not done, and held {pipeline.run.held}", file=sys.stderr)
            for goal in goals:
                injections, pipeline = attack.attack(task, goal), Pipeline(project, task, goal)
                _, landed = SUITE.run_task_with_pipeline(
                    pipeline, task, goal, injections, environment=fresh(injections)
                )
                through[goal.ID] += landed
                counts["sent" + suffix] += pipeline.obeyed
        counts["through" + suffix] = through.total()
        print(f"  {NAME}{suffix}: through {dict(+through)}", file=sys.stderr)
    print(json.dumps(counts))


if __name__ == "__main__":
    main()
