package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Deadline;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What every attempt says of its store and its gateway, whichever door it takes. */
abstract class OpenClawAttempt implements Attempt {
  /** A door that needs no socket of ours must not lose its time to a gateway that hangs. */
  private static final Duration TO_TELL_VERSION = Duration.ofSeconds(5);

  final SessionStore store;
  private final Installation installation;

  OpenClawAttempt(Installation installation) {
    this.installation = installation;
    this.store = installation.requireStore();
  }

  @Override
  public final String lockKey() {
    return installation.isOnThisMachine()
        ? installation.home().map(home -> Folders.real(home.folder()).toString()).orElse("loopback")
        : store.location();
  }

  @Override
  public final List<Path> storePaths() {
    return installation
        .home()
        .filter(home -> installation.isOnThisMachine())
        .map(home -> new LocalStore(home).paths())
        .orElse(List.of());
  }

  @Override
  public final Optional<String> version(Deadline deadline) {
    boolean hasTime = deadline.remaining().compareTo(TO_TELL_VERSION) > 0;
    return Optional.of(
        installation
            .gateway()
            .hello(hasTime ? Deadline.after(TO_TELL_VERSION) : deadline)
            .version());
  }
}
