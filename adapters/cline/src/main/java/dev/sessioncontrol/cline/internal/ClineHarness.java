package dev.sessioncontrol.cline.internal;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.live.AcpConnection;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.PageRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Joins Cline's store and its doors. */
public final class ClineHarness extends AbstractHarness<ClineHome> {

  static final String NAME = "Cline";

  /** Cline cuts a longer title without a word. It counts UTF-16 units, not code points. */
  private static final int LONGEST_TITLE = 120;

  private final KeySnapshot<String> keys = new KeySnapshot<>();

  public ClineHarness(HarnessContext context) {
    super(new ClineProgram(context), ClineHome.VARIABLE);
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return Refs.check(ref, ClineStore::isId, "a name such as 1767225600000_a1b2c");
  }

  @Override
  protected Optional<ClineHome> locate(StoreAddress address) {
    return ClineHome.locate(address);
  }

  @Override
  protected Optional<SessionRow> findIn(ClineHome home, SessionRef ref, Deadline deadline) {
    return ClineStore.find(home, ref.id(), deadline).map(Session::row);
  }

  @Override
  protected void listIn(ClineHome home, PageRequest request) {
    ClineStore.list(home, keys, request);
  }

  @Override
  protected Optional<Attempt> attempt(Change<ClineHome> change, Deadline deadline) {
    boolean renames = change.verb() == SessionVerb.RENAME;
    if (change.door().kind() != SessionDoor.Kind.CLI
        || !(renames || change.verb() == SessionVerb.DELETE)) {
      return Optional.empty();
    }
    List<String> arguments =
        new ArrayList<>(
            List.of("history", renames ? "update" : "delete", "--session-id=" + change.id()));
    if (renames) {
      Checks.require(
          change.title().length() <= LONGEST_TITLE,
          "Cline takes a title of at most " + LONGEST_TITLE + " characters.");
      arguments.add("--title=" + change.title());
    }
    Command command = change.home().command(program.usable(deadline), arguments);
    // The commands of `cline history` work on the store themselves, and start no hub.
    return Optional.of(new ClineAttempt(change, Door.ofCommand(change, command)));
  }

  @Override
  protected Optional<Attempt> restore(
      Change<ClineHome> change, BackupContents backup, Deadline deadline) {
    return Optional.of(new ClineRestore(change, backup));
  }

  @Override
  protected void partsIn(ClineHome home, SessionRow row, PartCollector parts, Deadline deadline) {
    ClineRestore.collect(ClineStore.require(home, row.ref(), deadline), parts);
  }

  @Override
  protected void probeDoors(HarnessInfo.Builder info, Deadline deadline) {
    probeAllButRestore(info, deadline);
  }

  @Override
  protected ConversationReader conversationIn(ClineHome home, SessionRow row, Deadline deadline) {
    return new ClineTranscript(ClineStore.require(home, row.ref(), deadline));
  }

  @Override
  protected ResumeCommand.Builder resumeIn(ClineHome home, SessionRow row, Deadline deadline) {
    return program.locate().resume(row, "--id", row.ref().id());
  }

  @Override
  protected Optional<LiveConnection> startIn(ClineHome home, Path cwd, Deadline deadline) {
    Command agent = home.environment().command(program.usable(deadline), List.of("--acp"), cwd);
    // Else it would work through a hub, which outlives the connection.
    return AcpConnection.start(
        program, agent.with(Map.of("CLINE_SESSION_BACKEND_MODE", "local")), deadline);
  }
}
