package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.store.Expiry;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.support.internal.store.TableListing;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Joins Hermes's store and its doors. */
public final class HermesHarness extends AbstractHarness<HermesAddress> {
  // Hermes builds file names and a glob from an id, and its argument parser drops a "--".
  private static final Pattern ID = Pattern.compile("(?!--$)[\\w-][\\w.:@+=-]{0,199}");

  private static final String NEEDS_DASHBOARD =
      "Only Hermes's dashboard archives one conversation: `hermes sessions archive` is a bulk"
          + " filter with no per-session selector. Give the baseUrl of a running `hermes"
          + " dashboard` or `hermes serve`.";

  private static final String IMPORT_NEEDS_DASHBOARD =
      "Only Hermes's dashboard imports a conversation, and a fork or a restore is an import. Give"
          + " the baseUrl of a running `hermes dashboard` or `hermes serve`.";

  private final Http http = new Http();
  private final TableListing listing = new TableListing();

  public HermesHarness(HarnessContext context) {
    super(new HermesProgram(context), HermesHome.VARIABLE);
  }

  static boolean isId(String text) {
    return ID.matcher(text).matches();
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    Refs.check(
        SessionRef.of(ref.harness(), ref.id()),
        HermesHarness::isId,
        "letters, digits and _-.:@+=, as in 20260315_092437_c9a6ff");
    return SessionRef.of(
        ref.harness(), ref.id(), ref.profile().map(HermesHome::checkedProfile).orElse(null));
  }

  @Override
  protected Optional<HermesAddress> locate(StoreAddress address) {
    return Optional.of(HermesAddress.of(address))
        .filter(found -> found.local().isPresent() || address.baseUrl().isPresent());
  }

  @Override
  protected SessionControlException noHome(StoreAddress address) {
    return HermesAddress.noHome();
  }

  /** The id of an earlier segment finds its conversation, whose row has the newest id. */
  @Override
  protected Optional<SessionRow> findIn(HermesAddress address, SessionRef ref, Deadline deadline) {
    if (address.local().isEmpty()) {
      return Optional.empty();
    }
    try (DatabaseStore store = new DatabaseStore(address.requireLocal(), deadline)) {
      return store.containing(ref.id()).map(store::row);
    }
  }

  @Override
  protected void listIn(HermesAddress address, PageRequest request) {
    StoreErrors.listEach(
        address.local().map(home -> home.listed(request.query().profile())).orElse(List.of()),
        request,
        home -> {
          try (DatabaseStore store = new DatabaseStore(home, request.deadline())) {
            store.list(listing, request);
          }
        });
    if (address.isRemote()) {
      request
          .page()
          .problem("Only this machine's conversations are listed, not those behind baseUrl.");
    } else if (isOnlyBehindDashboard(address, request.deadline())) {
      request
          .page()
          .problem(
              "Conversations are read from Hermes's home, not through baseUrl, and there is no home"
                  + " here. Configure the one that the dashboard serves, or set HERMES_HOME.");
    }
  }

  /** A dashboard on loopback may serve a home that is not here, as from a container. */
  private boolean isOnlyBehindDashboard(HermesAddress address, Deadline deadline) {
    if (address.given().baseUrl().isEmpty()
        || address.local().filter(home -> StoreFiles.exists(home.folder())).isPresent()) {
      return false;
    }
    try {
      Dashboard dashboard = address.dashboard(http, address.profile());
      return !new DashboardStore(dashboard, null, deadline).isEmpty();
    } catch (SessionControlException e) {
      if (e.reason() == Reason.CANCELLED) {
        throw e;
      }
      return e.reason() != Reason.UNREACHABLE;
    }
  }

  @Override
  protected Optional<Attempt> attempt(Change<HermesAddress> change, Deadline deadline) {
    return Optional.ofNullable(
        switch (change.door().kind()) {
          case HTTP -> throughDashboard(change);
          case CLI -> throughCli(change);
          case LIVE ->
              change.verb() == SessionVerb.RESET
                  ? new ResetAttempt(change.in(change.home().requireLocal()))
                  : null;
          default -> null;
        });
  }

  private @Nullable Attempt throughDashboard(Change<HermesAddress> change) {
    if (change.mutation().baseUrl().isEmpty()) {
      throw SessionControlException.of(Reason.NO_DOOR, NEEDS_DASHBOARD);
    }
    return change.verb() == SessionVerb.ARCHIVE || change.verb() == SessionVerb.UNARCHIVE
        ? new ArchiveAttempt(change, http)
        : null;
  }

  private @Nullable Attempt throughCli(Change<HermesAddress> change) {
    HermesCli cli = cli(change.home());
    return switch (change.verb()) {
      case DELETE -> new DeleteAttempt(change.in(cli.home()), cli);
      case RENAME -> new RenameAttempt(change.in(cli.home()), cli);
      default -> null;
    };
  }

  @Override
  protected Optional<Attempt> fork(
      Change<HermesAddress> change, ForkSource source, Deadline deadline) {
    return Optional.of(new ForkAttempt(withDashboard(change), http, source));
  }

  @Override
  protected Optional<Attempt> handOver(
      Change<HermesAddress> change, ForkSource source, Deadline deadline) {
    return fork(change, source, deadline);
  }

  @Override
  protected Optional<Attempt> restore(
      Change<HermesAddress> change, BackupContents backup, Deadline deadline) {
    return Optional.of(new RestoreAttempt(withDashboard(change), http, backup));
  }

  private static Change<HermesAddress> withDashboard(Change<HermesAddress> change) {
    if (change.mutation().baseUrl().isEmpty()) {
      throw SessionControlException.of(Reason.NO_DOOR, IMPORT_NEEDS_DASHBOARD);
    }
    return change;
  }

  @Override
  protected void partsIn(
      HermesAddress address, SessionRow row, PartCollector parts, Deadline deadline) {
    HermesParts.add(address.requireLocal(), row.ref(), parts, deadline);
  }

  @Override
  protected ConversationReader conversationIn(
      HermesAddress address, SessionRow row, Deadline deadline) {
    HermesHome home = address.requireLocal();
    try (DatabaseStore store = new DatabaseStore(home, deadline)) {
      return new HermesTranscript(home, store.schema().database(), store.require(row.ref()));
    }
  }

  @Override
  protected ResumeCommand.Builder resumeIn(
      HermesAddress address, SessionRow row, Deadline deadline) {
    HermesCli cli = HermesCli.of(program, address.requireLocal());
    try (DatabaseStore store = new DatabaseStore(cli.home(), deadline)) {
      checkResumesItself(row.ref(), store);
      Supplier<Expiry> expiry =
          () -> Retention.of(cli.home()).expiry(store, row.ref(), () -> program.version(deadline));
      return cli.resume(row).notices(Expiry.notices("Hermes", expiry));
    }
  }

  @Override
  public LiveConnection connect(SessionRef ref, Deadline deadline) {
    return AcpLoader.load(cli(homeOf(ref)), ref, deadline);
  }

  @Override
  protected Optional<LiveConnection> startIn(HermesAddress address, Path cwd, Deadline deadline) {
    return Optional.of(AcpLoader.start(cli(address), cwd, deadline));
  }

  @Override
  protected void probeDoors(HarnessInfo.Builder info, Deadline deadline) {
    HermesAddress address = HermesAddress.of(StoreAddress.of(context, Optional.empty()));
    if (context.endpoint().isEmpty()) {
      info.closed(SessionVerb.ARCHIVE, NEEDS_DASHBOARD)
          .closed(SessionVerb.UNARCHIVE, NEEDS_DASHBOARD)
          .closed(SessionVerb.FORK, IMPORT_NEEDS_DASHBOARD)
          .closed(SessionVerb.RESTORE, IMPORT_NEEDS_DASHBOARD);
    }
    try {
      info.program(program.locate().path().toString());
      address.checkNotRemote();
      probeProgram(info, deadline);
    } catch (SessionControlException e) {
      // A host's own connection resets without the program.
      info.closed(SessionVerb.DELETE, e.getMessage()).closed(SessionVerb.RENAME, e.getMessage());
      if (context.endpoint().isPresent()) {
        address.dashboard(http, HermesHome.DEFAULT).version(deadline).ifPresent(info::version);
      }
    }
  }

  @Override
  protected void closeConnections() {
    http.close();
  }

  private HermesCli cli(HermesAddress address) {
    address.checkNotRemote();
    return HermesCli.of(program, address.requireLocal());
  }

  private static void checkResumesItself(SessionRef ref, DatabaseStore store) {
    Optional<SessionRef> instead =
        store.unmarkedDescendants(store.require(ref).newest()).stream()
            .filter(store::hasMessages)
            .reduce((higher, deeper) -> deeper)
            .map(segment -> store.ref(segment.id()));
    if (instead.isPresent()) {
      throw Refs.blockedBy(
          instead.get(),
          Reason.BLOCKED,
          "Asked to resume "
              + ref.id()
              + ", Hermes would open "
              + Text.quoted(instead.get().id())
              + ", which came from it. Resume that one, or delete it first.");
    }
  }
}
