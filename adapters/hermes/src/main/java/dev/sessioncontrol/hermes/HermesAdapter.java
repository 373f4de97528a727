package dev.sessioncontrol.hermes;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.hermes.internal.HermesHarness;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Set;

/**
 * Lists Hermes's conversations from the {@code state.db} of each profile. Deletes and renames by
 * its CLI, archives and imports through a given dashboard, and resets over an ACP connection.
 */
public final class HermesAdapter implements HarnessAdapter {
  /**
   * Creates the adapter, and reads nothing yet. A control finds it by itself, unless it is given a
   * list of adapters.
   */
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
  public Set<SessionVerb> knownVerbs() {
    return Verbs.WITH_COPIES;
  }

  @Override
  public Harness open(HarnessContext context) {
    return new HermesHarness(context);
  }
}
