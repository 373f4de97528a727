package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.supervisor.HostTerminal;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.SupervisedSession.Origin;
import dev.sessioncontrol.supervisor.SupervisedSession.Status;
import dev.sessioncontrol.supervisor.internal.LaunchTable.Launch;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Opens and restores launches in terminals that the host program runs itself, outside tmux. */
final class HostTerminals {
  /** What a shell prints when its command, here the agent, has finished. */
  private static final String MARK = "\u001b]133;D";

  private final Database database;
  private final Authority authority;
  private final Reporters reporters;
  private final Set<UUID> beingRead = ConcurrentHashMap.newKeySet();

  HostTerminals(Database database, Authority authority, Reporters reporters) {
    this.database = database;
    this.authority = authority;
    this.reporters = reporters;
  }

  HostTerminal open(String paneKey, Path workdir) {
    Authority.checkPaneKey(paneKey);
    reporters.install();
    UUID id = UUID.randomUUID();
    SupervisedSession.Builder session =
        SupervisedSession.builder(id, Names.derived(id, null), Instant.now())
            .origin(Origin.NATIVE)
            .cwd(workdir.toAbsolutePath().toString());
    return database.get(
        store -> {
          hostLaunchIn(store, paneKey).ifPresent(earlier -> finish(store, earlier.id()));
          store.sessions().save(session);
          return read(store, id, authority.grant(store, id, paneKey));
        });
  }

  Optional<HostTerminal> restore(String paneKey) {
    return database.get(
        store ->
            hostLaunchIn(store, paneKey)
                .filter(launch -> authority.isLeased(launch.id()))
                .map(launch -> read(store, launch.id(), Map.of())));
  }

  /**
   * Records that this process no longer reads its terminals. Their claims are refused until they
   * are restored, since nothing would notice an agent's end.
   */
  void stopReading() {
    if (!beingRead.isEmpty()) {
      Cleanup.attempt(
          "leaving the host's terminals",
          () ->
              database.run(store -> beingRead.forEach(id -> store.launches().setReader(id, 0, 0))));
    }
  }

  /** Records that this process reads the terminal, and returns what its output is fed to. */
  private HostTerminal read(Transaction store, UUID id, Map<String, String> environment) {
    authority.startReading(store, id);
    beingRead.add(id);
    return new FedTerminal(id, environment);
  }

  private static Optional<Launch> hostLaunchIn(Transaction store, String paneKey) {
    Optional<Launch> launch = store.launches().inPane(paneKey);
    if (launch.filter(found -> found.registered().pane() != null).isPresent()) {
      throw taken(paneKey);
    }
    return launch;
  }

  private void finish(Transaction store, UUID id) {
    authority.retire(store, id);
    SessionTable sessions = store.sessions();
    sessions
        .find(id)
        .ifPresent(entry -> sessions.save(entry.session().toBuilder().status(Status.STOPPED)));
  }

  private static SessionControlException taken(String paneKey) {
    return SessionControlException.of(
        Reason.IN_USE, "The pane key " + Text.quoted(paneKey) + " belongs to another launch.");
  }

  private final class FedTerminal implements HostTerminal {
    private final UUID id;
    private final Map<String, String> environment;
    private int matched;

    FedTerminal(UUID id, Map<String, String> environment) {
      this.id = id;
      this.environment = environment;
    }

    @Override
    public UUID id() {
      return id;
    }

    @Override
    public Map<String, String> environment() {
      return environment;
    }

    @Override
    public synchronized void feed(byte[] output, int offset, int length) {
      Objects.checkFromIndexSize(offset, length, output.length);
      for (int i = offset; i < offset + length && matched < MARK.length(); i++) {
        // Only its first byte can start the mark, so a miss never has to look back.
        matched =
            output[i] == MARK.charAt(matched) ? matched + 1 : output[i] == MARK.charAt(0) ? 1 : 0;
        if (matched == MARK.length()) {
          authority.retire(id);
          Cleanup.attempt("stopping a session", () -> database.run(store -> finish(store, id)));
        }
      }
    }

    @Override
    public void addAlias(String paneKey) {
      Authority.checkPaneKey(paneKey);
      database.run(
          store -> {
            Optional<Launch> holder = store.launches().inPane(paneKey);
            if (holder.isEmpty()) {
              store.launches().addPaneKey(id, paneKey);
            } else if (!holder.get().id().equals(id)) {
              throw taken(paneKey);
            }
          });
    }

    @Override
    public void close() {
      authority.retire(id);
      beingRead.remove(id);
      Cleanup.attempt(
          "dropping a session", () -> database.run(store -> store.sessions().remove(id)));
    }
  }
}
