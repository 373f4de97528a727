package dev.sessioncontrol.cline;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.cline.internal.ClineHarness;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Set;

/**
 * Lists Cline's sessions from its database and their folders, and deletes and renames them through
 * {@code cline history}.
 *
 * @since 0.2.0
 */
public final class ClineAdapter implements HarnessAdapter {

  /**
   * Creates the adapter, and reads nothing yet. A control finds it by itself, unless it is given a
   * list of adapters.
   */
  public ClineAdapter() {}

  @Override
  public HarnessId id() {
    return HarnessId.CLINE;
  }

  @Override
  public List<String> testedVersions() {
    return List.of("3.0.76");
  }

  @Override
  public Set<SessionVerb> knownVerbs() {
    return Verbs.WITH_COPIES;
  }

  @Override
  public Harness open(HarnessContext context) {
    return new ClineHarness(context);
  }
}
