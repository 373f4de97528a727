package dev.sessioncontrol.hermes;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.hermes.internal.HermesHarness;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;

/**
 * Lists Hermes's conversations from the {@code state.db} of each profile. Deletes and renames by
 * its CLI, archives through a given dashboard, and resets over an ACP connection.
 */
public final class HermesAdapter implements HarnessAdapter {
  public HermesAdapter() {}

  @Override
  public HarnessId id() {
    return HarnessId.HERMES;
  }

  @Override
  public List<String> testedVersions() {
    return List.of("0.19.0");
  }

  @Override
  public Harness open(HarnessContext context) {
    return new HermesHarness(context);
  }
}
