package dev.sessioncontrol.kimi;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.kimi.internal.KimiHarness;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Set;

/**
 * Lists Kimi Code's sessions from their folders, deletes them through {@code kimi acp}, and
 * archives, renames and forks them through a {@code kimi web} of its own.
 *
 * @since 0.2.0
 */
public final class KimiAdapter implements HarnessAdapter {
  /**
   * Creates the adapter, and reads nothing yet. A control finds it by itself, unless it is given a
   * list of adapters.
   */
  public KimiAdapter() {}

  @Override
  public HarnessId id() {
    return HarnessId.KIMI;
  }

  @Override
  public List<String> testedVersions() {
    return List.of("2.1.0");
  }

  @Override
  public Set<SessionVerb> knownVerbs() {
    return Verbs.WITH_COPIES;
  }

  @Override
  public Harness open(HarnessContext context) {
    return new KimiHarness(context);
  }
}
