package dev.sessioncontrol.goose;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.goose.internal.GooseHarness;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Set;

/**
 * Lists goose's sessions from its database, changes them through {@code goose acp}, and copies them
 * through its import.
 */
public final class GooseAdapter implements HarnessAdapter {
  /**
   * Creates the adapter, and reads nothing yet. A control finds it by itself, unless it is given a
   * list of adapters.
   */
  public GooseAdapter() {}

  @Override
  public HarnessId id() {
    return HarnessId.GOOSE;
  }

  @Override
  public List<String> testedVersions() {
    return List.of("1.52.0");
  }

  @Override
  public Set<SessionVerb> knownVerbs() {
    return Verbs.WITH_COPIES;
  }

  @Override
  public Harness open(HarnessContext context) {
    return new GooseHarness(context);
  }
}
