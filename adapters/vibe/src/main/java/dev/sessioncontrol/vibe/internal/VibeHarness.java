package dev.sessioncontrol.vibe.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.live.AcpConnection;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PlaceListing;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/** Joins Vibe's store and its door. */
public final class VibeHarness extends AbstractHarness<VibeHome> {
  static final String NAME = "Vibe";

  private final WarmPool<Command, AppServer> servers = newPool();
  private final PlaceListing listing = new PlaceListing();

  public VibeHarness(HarnessContext context) {
    super(new HarnessProgram(context, "vibe", VibeHome.VARIABLE), VibeHome.VARIABLE);
  }

  static Optional<StoredSession> find(VibeHome home, String id) {
    Optional<StoredSession> found = StoredSession.read(home.store().resolve(id));
    if (found.isEmpty()) {
      OlderSessions.checkIsNone(home, id);
    }
    return found;
  }

  static StoredSession require(VibeHome home, SessionRef ref) {
    return find(home, ref.id()).orElseThrow(() -> Refs.gone(ref));
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return Refs.check(ref, StoredSession.LAYOUT.isId(), "letters, digits, hyphens and underscores");
  }

  @Override
  protected Optional<VibeHome> locate(StoreAddress address) {
    return VibeHome.locate(address);
  }

  @Override
  protected Optional<SessionRow> findIn(VibeHome home, SessionRef ref, Deadline deadline) {
    return find(home, ref.id()).map(StoredSession::row);
  }

  /** A row comes from several files, of which any may change alone, so none is remembered. */
  @Override
  protected void listIn(VibeHome home, PageRequest request) {
    StoredSession.LAYOUT.list(
        listing,
        home.store(),
        request,
        folder -> StoredSession.read(folder).map(session -> SortKey.of(session.row())),
        folder ->
            StoredSession.read(folder)
                .ifPresent(found -> request.page().offer(found.row(), new SessionContent(found))));
    OlderSessions.report(home, request);
  }

  @Override
  protected Optional<Attempt> attempt(Change<VibeHome> change, Deadline deadline) {
    ObjectNode params = Json.object().put("sessionId", change.id());
    AppServer.Doors doors = doors(change);
    Door door =
        switch (change.verb()) {
          case ARCHIVE -> doors.of("session/archive", params.put("archived", true));
          case UNARCHIVE -> doors.of("session/archive", params.put("archived", false));
          case RENAME -> doors.of("session/rename", params.put("title", change.title()));
          case DELETE -> doors.of("session/delete", params);
          default -> null;
        };
    return Optional.ofNullable(door).map(open -> new VibeAttempt(change, open));
  }

  @Override
  protected Optional<Attempt> fork(Change<VibeHome> change, ForkSource source, Deadline deadline) {
    return Optional.of(new VibeFork(change, doors(change), source));
  }

  @Override
  protected Optional<Attempt> restore(
      Change<VibeHome> change, BackupContents backup, Deadline deadline) {
    return Optional.of(new VibeRestore(change, backup));
  }

  @Override
  protected void partsIn(VibeHome home, SessionRow row, PartCollector parts, Deadline deadline) {
    VibeRestore.collect(home, require(home, row.ref()), parts);
  }

  @Override
  protected Set<SessionVerb> verbsOfPrivateServer() {
    return EnumSet.complementOf(EnumSet.of(SessionVerb.RESTORE));
  }

  @Override
  protected ConversationReader conversationIn(VibeHome home, SessionRow row, Deadline deadline) {
    return new VibeTranscript(require(home, row.ref()).generation(), deadline);
  }

  @Override
  protected ResumeCommand.Builder resumeIn(VibeHome home, SessionRow row, Deadline deadline) {
    require(home, row.ref()).checkIsNoChild("resume");
    return program.locate().resume(row, "--resume", row.ref().id());
  }

  @Override
  protected Optional<LiveConnection> startIn(VibeHome home, Path cwd, Deadline deadline) {
    Program agent = AppServer.beside(program.locate(), "vibe-acp", context);
    return AcpConnection.start(program, home.agent(agent, cwd), deadline);
  }

  @Override
  protected void probeDoors(HarnessInfo.Builder info, Deadline deadline) {
    probeAllButRestore(info, () -> AppServer.beside(program.locate(), context), deadline);
  }

  private AppServer.Doors doors(Change<VibeHome> change) {
    Program server = AppServer.beside(program.locate(), context);
    return new AppServer.Doors(change, servers, change.home().command(server));
  }
}
