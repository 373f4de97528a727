package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import java.util.function.BooleanSupplier;

/** One way of asking Codex for one change. */
interface CodexDoor {
  String ran();

  Receipt open(Snapshot before, BooleanSupplier halfway, Deadline deadline);
}
