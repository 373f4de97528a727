package dev.sessioncontrol.copilot;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.copilot.internal.CopilotHarness;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Set;

/**
 * Lists GitHub Copilot CLI's sessions from their folders, and deletes, renames and forks them
 * through {@code copilot --headless}.
 *
 * @since 0.2.0
 */
public final class CopilotAdapter implements HarnessAdapter {
  /**
   * Creates the adapter, and reads nothing yet. A control finds it by itself, unless it is given a
   * list of adapters.
   */
  public CopilotAdapter() {}

  @Override
  public HarnessId id() {
    return HarnessId.COPILOT;
  }

  @Override
  public List<String> testedVersions() {
    return List.of("1.0.102");
  }

  @Override
  public Set<SessionVerb> knownVerbs() {
    return Verbs.WITH_COPIES;
  }

  @Override
  public Harness open(HarnessContext context) {
    return new CopilotHarness(context);
  }
}
