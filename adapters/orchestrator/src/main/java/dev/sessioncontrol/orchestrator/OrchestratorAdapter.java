package dev.sessioncontrol.orchestrator;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.orchestrator.internal.OrchestratorHarness;
import dev.sessioncontrol.orchestrator.internal.OrchestratorProgram;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Set;

/**
 * Lists the supercode orchestrator's bindings, and ends the one on a surface: through the daemon's
 * socket while a daemon runs, and through the orchestrator's own command line while none does.
 */
public final class OrchestratorAdapter implements HarnessAdapter {
  /**
   * Creates the adapter, and reads nothing yet. A control finds it by itself, unless it is given a
   * list of adapters.
   */
  public OrchestratorAdapter() {}

  @Override
  public HarnessId id() {
    return HarnessId.ORCHESTRATOR;
  }

  @Override
  public List<String> testedVersions() {
    return List.of("0.1.2");
  }

  @Override
  public Set<SessionVerb> knownVerbs() {
    return Verbs.WITH_COPIES;
  }

  @Override
  public Harness open(HarnessContext context) {
    return new OrchestratorHarness(new OrchestratorProgram(context));
  }
}
