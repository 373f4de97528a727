package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.json.SessionJson;
import java.util.List;

/** Prints one line of JSON for each result, errors included, on standard output. */
record JsonOutput(Terminal terminal) implements Output {
  @Override
  public void page(SessionPage page, SessionQuery query) {
    terminal.json(SessionJson.write(page));
  }

  @Override
  public void harnesses(List<HarnessInfo> harnesses) {
    terminal.json(SessionJson.writeHarnesses(harnesses));
  }

  @Override
  public void harness(HarnessInfo harness) {
    harnesses(List.of(harness));
  }

  @Override
  public void plan(SessionPlan plan) {
    terminal.json(SessionJson.write(plan));
  }

  @Override
  public void outcome(SessionMutationOutcome outcome) {
    terminal.json(SessionJson.write(outcome));
  }

  @Override
  public void error(SessionMutation mutation, SessionControlException error) {
    terminal.json(SessionJson.write(mutation, error));
  }

  @Override
  public void error(SessionControlException error) {
    terminal.json(SessionJson.write(error));
  }
}
