package dev.sessioncontrol.pi;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.pi.internal.PiHarness;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Set;

/**
 * Reads pi's sessions from their files, and renames and forks them through {@code pi --mode rpc}.
 */
public final class PiAdapter implements HarnessAdapter {
  /**
   * Creates the adapter, and reads nothing yet. A control finds it by itself, unless it is given a
   * list of adapters.
   */
  public PiAdapter() {}

  @Override
  public HarnessId id() {
    return HarnessId.PI;
  }

  @Override
  public List<String> testedVersions() {
    return List.of("0.73.1", "1.10.0");
  }

  @Override
  public Set<SessionVerb> knownVerbs() {
    return Verbs.WITH_COPIES;
  }

  @Override
  public Harness open(HarnessContext context) {
    return new PiHarness(context);
  }
}
