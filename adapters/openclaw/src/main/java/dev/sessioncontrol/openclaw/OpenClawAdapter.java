package dev.sessioncontrol.openclaw;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.openclaw.internal.OpenClawHarness;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Set;

/**
 * Lists OpenClaw's conversations from the store of every agent, or through a given gateway, and
 * changes them through the gateway or a live connection.
 */
public final class OpenClawAdapter implements HarnessAdapter {
  /**
   * Creates the adapter, and reads nothing yet. A control finds it by itself, unless it is given a
   * list of adapters.
   */
  public OpenClawAdapter() {}

  @Override
  public HarnessId id() {
    return HarnessId.OPENCLAW;
  }

  @Override
  public List<String> testedVersions() {
    return List.of("2026.7.1", "2026.9.6");
  }

  @Override
  public Set<SessionVerb> knownVerbs() {
    return Verbs.WITH_COPIES;
  }

  @Override
  public Set<SessionVerb> overlappingVerbs() {
    return Set.of(SessionVerb.ARCHIVE, SessionVerb.UNARCHIVE);
  }

  @Override
  public Harness open(HarnessContext context) {
    return new OpenClawHarness(context);
  }
}
