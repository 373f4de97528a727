package dev.sessioncontrol.kimi.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionDoor;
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
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.folders.FolderRestore;
import dev.sessioncontrol.support.internal.folders.FolderStore;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.harness.HomePaths;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.http.PrivateServer;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.live.AcpConnection;
import dev.sessioncontrol.support.internal.process.RpcDoor;
import dev.sessioncontrol.support.internal.store.Generations;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Joins Kimi Code's store and its doors. */
public final class KimiHarness extends AbstractHarness<KimiHome> {
  static final String NAME = "Kimi Code";
  static final Generations GENERATIONS = new Generations(NAME);

  private final FolderStore<StateFile> store = new FolderStore<>(StateFile.LAYOUT, StateFile::read);
  private final WarmPool<Path, PrivateServer> servers = newPool();

  public KimiHarness(HarnessContext context) {
    super(new KimiProgram(context), KimiHome.VARIABLE);
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return Refs.check(ref, StateFile.IS_ID, "letters, digits, _ and -, as in session_<UUID>");
  }

  @Override
  protected Optional<KimiHome> locate(StoreAddress address) {
    return HomePaths.locate(
        address, KimiHome.VARIABLE, ".kimi-code", Path::toAbsolutePath, KimiHome::new);
  }

  @Override
  protected Optional<SessionRow> findIn(KimiHome home, SessionRef ref, Deadline deadline) {
    return store.find(home.store(), ref.id(), deadline).map(StateFile::row);
  }

  @Override
  protected void listIn(KimiHome home, PageRequest request) {
    store.list(
        home.store(),
        request,
        state -> request.page().offer(state.row(), new SessionContent(state.folder())));
  }

  @Override
  protected Optional<Attempt> attempt(Change<KimiHome> change, Deadline deadline) {
    KimiServer server = new KimiServer(servers, change, program.usable(deadline));
    Door door =
        switch (change.verb()) {
          case DELETE -> deleteDoor(change, server.kimi());
          case ARCHIVE -> server.door(withoutOpening("archive", change.id()));
          case UNARCHIVE -> server.door(withoutOpening("restore", change.id()));
          case RENAME ->
              server.door(
                  KimiServer.call(
                      Json.object().put("title", change.title()),
                      "v1/sessions/" + change.id() + "/profile"));
          default -> null;
        };
    boolean isServer = change.door().kind() == SessionDoor.Kind.HTTP;
    return door == null || isServer == (change.verb() == SessionVerb.DELETE)
        ? Optional.empty()
        : Optional.of(new KimiAttempt(change, store, door));
  }

  @Override
  protected Optional<Attempt> fork(Change<KimiHome> change, ForkSource source, Deadline deadline) {
    return Optional.of(
        new KimiFork(new KimiServer(servers, change, program.usable(deadline)), store, source));
  }

  /**
   * Kimi Code lists by the folders. Its index only hints at them, and a deleted mark hides none.
   */
  @Override
  protected Optional<Attempt> restore(
      Change<KimiHome> change, BackupContents backup, Deadline deadline) {
    return Optional.of(new FolderRestore<>(change, store, backup));
  }

  /** Leaves out the folder of diagnostic logs, as Kimi Code's own fork does. */
  @Override
  protected void partsIn(KimiHome home, SessionRow row, PartCollector parts, Deadline deadline) {
    Path folder = folderOf(home, row, deadline);
    store.layout().addParts(home.store(), folder, name -> !name.equals("logs"), parts);
    if (!StoreFiles.entries(folder.resolve("logs")).isEmpty()) {
      parts.notRestored("Its diagnostic logs do not come back.");
    }
  }

  @Override
  protected void probeDoors(HarnessInfo.Builder info, Deadline deadline) {
    probeAllButRestore(info, deadline);
  }

  @Override
  protected Set<SessionVerb> verbsOfPrivateServer() {
    return Set.of(SessionVerb.ARCHIVE, SessionVerb.UNARCHIVE, SessionVerb.RENAME, SessionVerb.FORK);
  }

  @Override
  protected ConversationReader conversationIn(KimiHome home, SessionRow row, Deadline deadline) {
    return Wire.open(folderOf(home, row, deadline));
  }

  @Override
  protected ResumeCommand.Builder resumeIn(KimiHome home, SessionRow row, Deadline deadline) {
    return program.locate().resume(row, "--session", row.ref().id());
  }

  @Override
  protected Optional<LiveConnection> startIn(KimiHome home, Path cwd, Deadline deadline) {
    Command agent = home.environment().command(program.usable(deadline), List.of("acp"), cwd);
    return AcpConnection.start(program, agent, deadline);
  }

  private Path folderOf(KimiHome home, SessionRow row, Deadline deadline) {
    return store.require(home.store(), row.ref(), deadline).folder();
  }

  /** A server could delete too, but might first copy the session's text into its search index. */
  private static Door deleteDoor(Change<KimiHome> change, Program kimi) {
    return RpcDoor.of(
        change,
        change.home().command(kimi, "acp"),
        AcpAgent.DIALECT,
        new RpcDoor.Request("session/delete", Json.object().put("sessionId", change.id())));
  }

  /** The route for a single session would open it, with its hooks and MCP servers. */
  private static HttpCall withoutOpening(String action, String id) {
    ObjectNode body = Json.object();
    body.putArray("ids").add(id);
    return KimiServer.call(body, "v2/sessions:" + action);
  }
}
