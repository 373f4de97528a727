package dev.sessioncontrol.cli;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Pruning;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.json.SessionJson;
import java.util.List;
import java.util.stream.Collectors;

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
  public void transcript(TranscriptPage page) {
    terminal.json(SessionJson.write(page));
  }

  @Override
  public void resume(ResumeCommand command) {
    terminal.json(SessionJson.write(command));
  }

  @Override
  public void checkups(List<Checkup> checkups) {
    for (Checkup checkup : checkups) {
      terminal.json(
          with(
              SessionJson.write(checkup.info()),
              "\"active\":"
                  + checkup.active()
                  + ",\"archived\":"
                  + checkup.archived()
                  + ",\"problems\":"
                  + checkup.problems().stream()
                      .map(problem -> quote(problem.message()))
                      .collect(Collectors.joining(",", "[", "]"))));
    }
  }

  @Override
  public void skipped(Pruning.Skip skip) {
    SessionRow row = skip.row();
    terminal.json(
        "{\"harness\":"
            + quote(row.ref().harness().value())
            + ",\"session\":"
            + quote(row.ref().id())
            + ",\"row\":"
            + SessionJson.write(row)
            + ",\"skipped\":"
            + quote(skip.why())
            + ",\"skip_code\":"
            + quote(skip.code())
            + "}");
  }

  @Override
  public void problem(SessionProblem problem) {
    terminal.json(SessionJson.write(SessionPage.builder().problems(List.of(problem)).build()));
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

  private static String with(String object, String members) {
    return object.substring(0, object.length() - 1) + "," + members + "}";
  }

  static String quote(String text) {
    return "\"" + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + "\"";
  }
}
