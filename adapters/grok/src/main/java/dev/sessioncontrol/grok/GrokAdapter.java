package dev.sessioncontrol.grok;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.grok.internal.GrokHarness;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Set;

/**
 * Lists Grok's sessions from their folders, deletes them through {@code grok sessions}, and renames
 * and forks them through {@code grok agent}.
 */
public final class GrokAdapter implements HarnessAdapter {
  /**
   * Creates the adapter, and reads nothing yet. A control finds it by itself, unless it is given a
   * list of adapters.
   */
  public GrokAdapter() {}

  @Override
  public HarnessId id() {
    return HarnessId.GROK;
  }

  @Override
  public List<String> testedVersions() {
    return List.of("1.0.41");
  }

  @Override
  public Set<SessionVerb> knownVerbs() {
    return Verbs.WITH_COPIES;
  }

  @Override
  public Harness open(HarnessContext context) {
    return new GrokHarness(context);
  }
}
