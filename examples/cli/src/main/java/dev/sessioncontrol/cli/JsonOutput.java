package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Pruning;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.json.SessionJson;
import dev.sessioncontrol.json.internal.EntryJson;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.JsonValues.LeastEscaped;
import dev.sessioncontrol.json.internal.ValueWriter;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Prints one line of JSON for each result, errors included, on standard output. Text that the tool
 * adds to one of the library's values is left for the terminal to escape.
 */
record JsonOutput(Terminal terminal) implements Output {
  @Override
  public void page(SessionPage page, SessionQuery query) {
    terminal.json(SessionJson.write(page));
  }

  @Override
  public void hits(SearchPage page, SearchQuery query) {
    terminal.json(SessionJson.write(page));
  }

  @Override
  public void usage(UsageReport report, SessionQuery query, UsageReport.By by, boolean bySize) {
    terminal.json(SessionJson.write(report));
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

  /** Prints the one line of a transcript's page, and so the newest first. */
  @Override
  public void entries(Iterator<SessionEntry> entries) {
    Set<Notice> notices = new LinkedHashSet<>();
    try (Spool spool = new Spool()) {
      while (entries.hasNext()) {
        SessionEntry entry = entries.next();
        entry.notice().ifPresent(notices::add);
        if (entry.kind() != SessionEntry.Kind.CONTEXT) {
          spool.push(JsonMap.of("role", entry.kind().wireName()).withAll(EntryJson.write(entry)));
        }
      }
      JsonMap page =
          JsonMap.of("messages", spool)
              .withAny("notices", List.copyOf(notices), ValueWriter::notice);
      JsonValues.write(page, terminal.rawOut());
      terminal.print("");
    } catch (IOException e) {
      // Standard output tells of its own failure.
      if (!terminal.outputHasEnded()) {
        throw Checks.failure(
            Reason.DOOR_FAILED,
            "Cannot use a temporary file: " + FileErrors.why(e) + ". Use export --json.",
            e);
      }
    }
  }

  @Override
  public void resume(ResumeCommand command) {
    terminal.json(SessionJson.write(command));
  }

  @Override
  public void checkups(List<Checkup> checkups) {
    for (Checkup checkup : checkups) {
      List<String> problems = checkup.problems().stream().map(SessionProblem::message).toList();
      JsonMap json =
          ValueWriter.harness(checkup.info())
              .with("active", checkup.active())
              .with("archived", checkup.archived())
              .with("problems", new LeastEscaped(problems));
      terminal.json(JsonValues.write(json));
    }
  }

  @Override
  public void skipped(Pruning.Skip skip) {
    SessionRow row = skip.row();
    JsonMap json =
        JsonMap.of("harness", row.ref().harness())
            .with("session", new LeastEscaped(row.ref().id()))
            .with("row", ValueWriter.row(row))
            .with("skipped", new LeastEscaped(skip.message()))
            .with("skip_code", skip.code());
    terminal.json(JsonValues.write(json));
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
  public void backup(SessionBackup backup) {
    terminal.json(JsonValues.write(JsonMap.of("backup", ValueWriter.backup(backup))));
  }

  @Override
  public void backupPlan(SessionRow row, boolean onlyIfChanged) {
    JsonMap json =
        ValueWriter.ref(row.ref(), "session")
            .with("row", ValueWriter.row(row))
            .with("only_if_changed", onlyIfChanged);
    terminal.json(JsonValues.write(json));
  }

  @Override
  public void backups(List<SessionBackup> backups, List<Notice> unreadable) {
    terminal.json(JsonValues.write(listing(backups, unreadable)));
  }

  @Override
  public void discarded(List<SessionBackup> backups, List<Notice> unreadable, boolean isDone) {
    terminal.json(JsonValues.write(listing(backups, unreadable).with("discarded", isDone)));
  }

  private static JsonMap listing(List<SessionBackup> backups, List<Notice> unreadable) {
    return new JsonMap()
        .withEach("backups", backups, ValueWriter::backup)
        .withEach("problems", unreadable, ValueWriter::notice);
  }

  @Override
  public void setup(SdkInstallation sdk, SetupCommand.Progress progress) {
    JsonMap json = JsonMap.of("harness", HarnessId.CLAUDE_CODE);
    terminal.json(
        switch (progress) {
          case NOT_NEEDED -> json.with("changed", false);
          case PLANNED ->
              json.with("folder", sdk.folder().toString()).with("would_run", sdk.command().line());
          case DONE ->
              json.with("folder", sdk.folder().toString())
                  .with("ran", sdk.command().line())
                  .with("changed", true);
        });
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
