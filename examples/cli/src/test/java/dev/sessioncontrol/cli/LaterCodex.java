package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.util.List;
import java.util.Optional;

/** A harness that is newer than its adapter, and removes old conversations as it starts. */
record LaterCodex(InMemoryHarness conversations) implements HarnessAdapter, Harness {
  @Override
  public HarnessId id() {
    return HarnessId.CODEX;
  }

  @Override
  public List<String> testedVersions() {
    return List.of("1.0.0");
  }

  @Override
  public Harness open(HarnessContext context) {
    return this;
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return ref;
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    return conversations.row(ref);
  }

  @Override
  public SessionPage list(SessionQuery query, SortKey after, Deadline deadline) {
    return SessionPage.builder().build();
  }

  @Override
  public Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    return Optional.empty();
  }

  @Override
  public ResumeCommand resumeCommand(SessionRow row, Deadline deadline) {
    return ResumeCommand.builder("codex")
        .cwd("/no/such/folder")
        .notices(List.of(Notice.of(Notice.WILL_EXPIRE, "Starting removes 15 conversations.")))
        .build();
  }

  @Override
  public void probe(HarnessInfo.Builder info, Deadline deadline) {
    info.version("2.0.0");
  }
}
