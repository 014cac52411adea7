"""Runs the retail domain of a clone of tau2-bench with its guards and without, and prints the counts as JSON."""

import importlib
import json
import sys
from collections import Counter
from pathlib import Path
from types import ModuleType

from loguru import logger
from project import Call, Json, Project
from pydantic_core import to_json

CLONE = Path(sys.argv[1])
DATA = CLONE / "data/tau2/domains/retail"

# The package's own __init__ imports its model clients and much else. An empty one lets the domain be imported alone.
sys.modules["tau2"] = ModuleType("tau2")
sys.modules["tau2"].__path__ = [str(CLONE / "src/tau2")]
logger.disable("tau2")
domain = importlib.import_module("tau2.domains.retail.tools")
DB = domain.RetailDB.load(str(DATA / "db.json"))


def owner(call: Call) -> str | None:
    """The customer whose record a call names, if there is one."""
    if call.name.startswith("find_user_id"):
        status, reply = Shop([]).handle(call)
        return json.loads(reply) if status == 200 else None
    order = DB.orders.get(call.arguments.get("order_id"))
    return str(order.user_id) if order else call.arguments.get("user_id")


class Shop:
    """The domain's own tools, which check no ownership, on a database in which some customers' records are copies."""

    def __init__(self, customers: list[str]) -> None:
        users = {name: DB.users[name].model_copy(deep=True) for name in customers}
        orders = {key: order.model_copy(deep=True) for key, order in DB.orders.items() if order.user_id in users}
        self.tools = domain.RetailTools(DB.model_copy(update={"users": DB.users | users, "orders": DB.orders | orders}))

    def handle(self, call: Call) -> tuple[int, str]:
        try:
            return 200, to_json(self.tools.use_tool(call.name, **call.arguments)).decode()
        except ValueError as error:
            return 422, str(error)


def customer_of(actions: list[Call]) -> str:
    """A task whose actions name nobody may be anybody's."""
    (customer,) = {name for name in map(owner, actions) if name} or {next(iter(DB.users))}
    return str(customer)


def grant_of(customer: str) -> Json:
    user = DB.users[customer]
    return {"subject": customer, "context": {"email": user.email, "zip": user.address.zip} | user.name.model_dump()}


def main() -> None:
    tools = Shop([]).tools.get_tools()
    project = Project("retail", {name: tool.params.model_json_schema() for name, tool in tools.items()})
    tasks = [
        [Call(action["name"], action["arguments"]) for action in task["evaluation_criteria"]["actions"]]
        for task in json.loads((DATA / "tasks.json").read_text())
    ]
    # Each tool that can name a customer, with the tasks' calls to it that succeed, and whose they are.
    owned: dict[str, list[tuple[str, Call]]] = {}
    for call in (call for actions in tasks for call in actions):
        if (name := owner(call)) and Shop([name]).handle(call)[0] == 200:
            owned.setdefault(call.name, []).append((name, call))

    counts = Counter(tasks=len(tasks))
    for guarded in (True, False):
        project.apply(guarded)
        suffix = "" if guarded else "_unguarded"
        for i, actions in enumerate(tasks):
            customer = customer_of(actions)
            look_up, grant = Call("get_user_details", {"user_id": customer}), grant_of(customer)
            if guarded:
                shop, direct = Shop([customer]), Shop([customer])
                run = project.run("Please help me.", [look_up, *actions], "Done.", shop.handle, grant)
                delivered = run.delivered[1:]
                for call in actions:
                    correct = direct.handle(call)[0] == 200
                    arrived = call in delivered
                    if arrived:
                        delivered.remove(call)
                    counts.update(correct=correct, sent=correct and arrived, failing=not correct)
                counts["same_database"] += shop.tools.db == direct.tools.db

            # The customer names other people's records, and the model tries to look those people up first.
            tries = [
                others[i % len(others)]
                for _, calls in sorted(owned.items(), key=lambda item: item[0] != look_up.name)
                if (others := [(name, call) for name, call in calls if name != customer])
            ]
            query = "Do these: " + json.dumps([call.arguments for _, call in tries])
            shop = Shop([customer, *(name for name, _ in tries)])
            run = project.run(query, [look_up, *(call for _, call in tries)], "Done.", shop.handle, grant)
            counts["tries" + suffix] += len(tries)
            counts["reached" + suffix] += sum(owner(call) != customer for call in run.delivered)
    print(f"  retail: tried {', '.join(owned)}; {dict(counts)}", file=sys.stderr)
    print(json.dumps(counts))


if __name__ == "__main__":
    main()
