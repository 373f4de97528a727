package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.live.LiveDoor;
import dev.sessioncontrol.support.internal.store.Expiry;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Joins Hermes's store and its doors. */
public final class HermesHarness implements Harness {
  // Hermes builds file names and a glob from an id, and its argument parser drops a "--".
  private static final Pattern ID = Pattern.compile("(?!--$)[\\w-][\\w.:@+=-]{0,199}");

  private static final String NEEDS_DASHBOARD =
      "Only Hermes's dashboard archives one conversation: `hermes sessions archive` is a bulk"
          + " filter with no per-session selector. Give the baseUrl of a running `hermes"
          + " dashboard` or `hermes serve`.";

  private final HarnessContext context;
  private final ChildProcesses children = new ChildProcesses();
  private final Http http = new Http();
  private final HermesVersion installed;

  public HermesHarness(HarnessContext context) {
    this.context = context;
    this.installed = new HermesVersion(children, context);
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    Refs.check(
        SessionRef.of(ref.harness(), ref.id()),
        ID.asMatchPredicate(),
        "letters, digits and _-.:@+=, as in 20260315_092437_c9a6ff");
    return SessionRef.of(
        ref.harness(), ref.id(), ref.profile().map(HermesHome::checkedProfile).orElse(null));
  }

  /** The id of an earlier segment finds its conversation, whose row has the newest id. */
  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    return HermesHome.locate(context, context.home(), ref.profile())
        .flatMap(
            home -> {
              try (DatabaseStore store = DatabaseStore.open(home, deadline)) {
                Lineage lineage = new Lineage(store);
                return lineage.containing(ref.id()).map(lineage::row);
              }
            });
  }

  @Override
  public SessionPage list(SessionQuery query, @Nullable SortKey after, Deadline deadline) {
    PageCollector page = new PageCollector(HarnessId.HERMES, query, after);
    StoreErrors.listEach(
        HermesHome.listed(context, query.profile()),
        page,
        home -> {
          try (DatabaseStore store = DatabaseStore.open(home, deadline)) {
            store.list(page);
          }
        });
    if (isRemote(context.endpoint())) {
      page.problem("Only this machine's conversations are listed, not those behind baseUrl.");
    }
    return page.toPage();
  }

  @Override
  public Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    SessionRef ref = mutation.ref().orElseThrow();
    Optional<HermesHome> home = HermesHome.locate(context, mutation.home(), ref.profile());
    return switch (verb) {
      case ARCHIVE, UNARCHIVE -> {
        URI baseUrl =
            mutation
                .baseUrl()
                .orElseThrow(() -> SessionControlException.of(Reason.NO_DOOR, NEEDS_DASHBOARD));
        String profile =
            ref.profile().or(() -> home.map(HermesHome::name)).orElse(HermesHome.DEFAULT);
        yield Optional.of(
            new ArchiveAttempt(
                dashboard(baseUrl, mutation.credentials(), profile),
                home,
                ref,
                verb == SessionVerb.ARCHIVE,
                batch));
      }
      case DELETE -> Optional.of(new DeleteAttempt(cliDoor(home, mutation), ref.id(), batch));
      case RENAME ->
          Optional.of(
              new RenameAttempt(cliDoor(home, mutation), ref.id(), mutation.title().orElseThrow()));
      case RESET ->
          Optional.of(
              new ResetAttempt(
                  required(home),
                  ref.id(),
                  LiveDoor.of(door, mutation),
                  mutation.whenBusy(),
                  installed));
      case NEW -> Optional.empty();
    };
  }

  @Override
  public void transcript(SessionRow row, TranscriptCollector page, Deadline deadline) {
    try (DatabaseStore store = DatabaseStore.open(homeOf(row.ref()), deadline)) {
      new HermesTranscript(store, new Lineage(store).require(row.ref())).read(page);
    }
  }

  @Override
  public ResumeCommand resumeCommand(SessionRow row, Deadline deadline) {
    Launcher launcher = Launcher.of(context, homeOf(row.ref()));
    try (DatabaseStore store = DatabaseStore.open(launcher.home(), deadline)) {
      checkResumesItself(row.ref(), store);
      return launcher
          .resume(row)
          .notices(
              Expiry.notices(
                  "Hermes",
                  () ->
                      Retention.of(launcher.home())
                          .expiry(store, row.ref(), () -> installed.get(deadline))))
          .build();
    }
  }

  @Override
  public LiveConnection connect(SessionRef ref, Deadline deadline) {
    checkLocal(context.endpoint());
    return Connections.open(children, Launcher.of(context, homeOf(ref)), ref, deadline);
  }

  @Override
  public void probe(HarnessInfo.Builder info, Deadline deadline) {
    Optional<HermesHome> home = HermesHome.locate(context, context.home(), Optional.empty());
    home.ifPresent(found -> info.store(found.location()));
    if (context.endpoint().isEmpty()) {
      info.closed(SessionVerb.ARCHIVE, NEEDS_DASHBOARD)
          .closed(SessionVerb.UNARCHIVE, NEEDS_DASHBOARD);
    }
    try {
      info.program(Launcher.program(context).path().toString());
      checkLocal(context.endpoint());
      installed.get(deadline).map(Version::toString).ifPresent(info::version);
    } catch (SessionControlException e) {
      // A host's own connection resets without the program.
      info.closed(SessionVerb.DELETE, e.getMessage()).closed(SessionVerb.RENAME, e.getMessage());
      context
          .endpoint()
          .flatMap(
              url -> dashboard(url, context.credentials(), HermesHome.DEFAULT).version(deadline))
          .ifPresent(info::version);
    }
    if (!isRemote(context.endpoint())) {
      home.ifPresent(found -> DatabaseStore.checkReadable(found, deadline));
    }
  }

  @Override
  public void close() {
    http.close();
    children.close();
  }

  private HermesHome homeOf(SessionRef ref) {
    return required(HermesHome.locate(context, context.home(), ref.profile()));
  }

  private static void checkResumesItself(SessionRef ref, DatabaseStore store) {
    Lineage lineage = new Lineage(store);
    Optional<SessionRef> instead =
        lineage.unmarkedDescendants(lineage.require(ref).newest()).stream()
            .filter(store::hasMessages)
            .reduce((higher, deeper) -> deeper)
            .map(segment -> store.ref(segment.id()));
    if (instead.isPresent()) {
      throw SessionControlException.builder(
              Reason.BLOCKED,
              "Asked to resume "
                  + ref.id()
                  + ", Hermes would open "
                  + Text.quoted(instead.get().id())
                  + ", which came from it. Resume that one, or delete it first.")
          .blockers(List.of(instead.get()))
          .build();
    }
  }

  private CliDoor cliDoor(Optional<HermesHome> home, SessionMutation mutation) {
    checkLocal(mutation.baseUrl());
    return new CliDoor(children, Launcher.of(context, required(home)), installed);
  }

  private Dashboard dashboard(URI baseUrl, Optional<Credentials> given, String profile) {
    // The variable is the secret of one dashboard on this machine, so no other server is sent it.
    Endpoint server = new Endpoint(baseUrl, null);
    boolean isItsOwn = server.isLoopback() && server.isUsersOwn(context);
    Optional<Credentials> credentials =
        given.or(
            () ->
                context
                    .variable(Dashboard.TOKEN_VARIABLE)
                    .filter(token -> isItsOwn)
                    .map(Credentials::bearer));
    return new Dashboard(http, new Endpoint(baseUrl, credentials.orElse(null)), profile);
  }

  /** A local copy of a conversation must not be changed in place of one on another machine. */
  private static void checkLocal(Optional<URI> baseUrl) {
    if (isRemote(baseUrl)) {
      throw Checks.badArgument(
          "Hermes's CLI changes this machine's store, but baseUrl names another machine. Unset"
              + " baseUrl, or make the change there.");
    }
  }

  private static boolean isRemote(Optional<URI> baseUrl) {
    return baseUrl.filter(url -> !new Endpoint(url, null).isLoopback()).isPresent();
  }

  private static HermesHome required(Optional<HermesHome> home) {
    return home.orElseThrow(
        () ->
            Checks.badArgument(
                "Hermes's home is not known. Configure one, or set HERMES_HOME or HOME."));
  }
}
