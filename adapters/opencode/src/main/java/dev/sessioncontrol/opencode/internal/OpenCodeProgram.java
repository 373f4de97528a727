package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A product's installed program. Every generation has the same name. */
final class OpenCodeProgram extends HarnessProgram {
  private final Product product;

  OpenCodeProgram(Product product, HarnessContext context) {
    super(
        context,
        product.word(),
        "XDG_DATA_HOME",
        "XDG_CONFIG_HOME",
        "XDG_STATE_HOME",
        "XDG_CACHE_HOME",
        "TMPDIR");
    this.product = product;
  }

  /** Returns the environment of a run of our own, which may be added to. */
  Map<String, String> environmentOn(Path database) {
    Map<String, String> environment = new HashMap<>(context.environment());
    // Pinned, so that the program changes the very file that the proof is read from.
    environment.put(product.variable("DB"), Folders.real(database).toString());
    environment.putAll(product.quietVariables());
    return environment;
  }

  /** A version manager's launcher may find the program through the very folders that we move. */
  @Override
  protected Optional<Version> askVersion(Program program, Deadline deadline) {
    try {
      return super.askVersion(program, deadline);
    } catch (SessionControlException e) {
      if (e.reason() != Reason.DOOR_FAILED) {
        throw e;
      }
      return Version.find(
          ask(program, "--version", List.of(product.variable("DB"), "TMPDIR"), deadline));
    }
  }

  @Override
  public Program usable(Deadline deadline) {
    generation(deadline);
    return locate();
  }

  /**
   * Returns the program's generation, once that is known to be the store's too. Version 2 would
   * upgrade a store of version 1 as it starts, and version 1 would work on tables that are stale.
   */
  Generation generationFor(SessionStore store, Deadline deadline) {
    // First, so that a store which cannot be used is named as the cause whatever the program is.
    Optional<Generation> stored = store.generation(deadline);
    if (stored.isPresent() && !stored.equals(Generation.of(product, version(deadline)))) {
      forgetVersion();
    }
    Generation own = generation(deadline);
    if (stored.isEmpty() || stored.get().equals(own)) {
      return own;
    }
    String advice =
        own.major() > stored.get().major()
            ? "Starting it could upgrade the store for good. To have that done, run it yourself"
                + " once; else configure"
            : "What it does would not reach that version's sessions. Configure";
    throw SessionControlException.of(
        Reason.NO_DOOR,
        "%s is %s %s, and %s belongs to %s. %s the path of an %s."
            .formatted(
                locate().path(),
                product,
                version(deadline).map(Version::toString).orElse("of no known version"),
                store.location(),
                stored.get(),
                advice,
                stored.get()));
  }

  private Generation generation(Deadline deadline) {
    Optional<Version> version = version(deadline);
    return Generation.of(product, version)
        .orElseThrow(() -> Generation.unknown(product, Reason.NO_DOOR, locate().path(), version));
  }
}
