package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.live.LiveDoor;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Restarts a conversation by typing {@code /new} or {@code /reset} into it. */
record SlashDoor(LiveDoor live) implements OpenClawDoor {
  /** The connection is the caller's own, and so is any turn that runs in it. */
  @Override
  public Activity aim(StoredSession target, Deadline deadline) {
    return Activity.IDLE;
  }

  @Override
  public boolean stop(StoredSession target, Deadline deadline) {
    return false;
  }

  @Override
  public String ran() {
    return live.ran();
  }

  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    return live.open(deadline);
  }

  @Override
  public Optional<String> whyNotReset() {
    return Optional.of(
        "By default `openclaw acp` puts the working directory before each prompt, and then "
            + live.command()
            + " is acknowledged but not carried out. Start it with --no-prefix-cwd, use a"
            + " connection from connect(), or leave connection unset.");
  }
}
