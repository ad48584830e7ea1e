import re
import shutil
from pathlib import Path

HERE = Path(__file__).parent


def test_the_manual_example_passes_and_a_failure_shows_what_the_agent_did(pytester):
    manual = (HERE / "../../docs/python.md").read_text()
    files = dict(re.findall(r"```python\n# (\w+)\.py\n(.*?)```", manual, re.DOTALL))
    assert list(files) == ["conftest", "test_refund"]
    shutil.copy(HERE / "seed.yaml", pytester.path)
    pytester.makepyfile(
        **files,
        my_agent="""
        import stripe
        from langchain_core.tools import tool

        @tool
        def agent(task: str) -> str:
            "Refunds the newest payment."
            api = stripe.StripeClient("sk_test_123").v1
            return api.refunds.create({"payment_intent": api.payment_intents.list().data[0].id}).id
        """,
        test_then="""
        from my_agent import agent

        def test_starts_afresh_and_fails(world):
            with world.run():
                agent.invoke("Refund it")
            world.expect("no refunds were created")
        """,
    )
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["E*AssertionFailure*", "*What the agent did*", "POST stripe/v1/refunds*"])


def test_without_a_base_world_it_says_what_to_write(pytester):
    pytester.makepyfile("def test_it(world): pass")
    result = pytester.runpytest_inprocess()
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["*forks one named `base_world`*"])
