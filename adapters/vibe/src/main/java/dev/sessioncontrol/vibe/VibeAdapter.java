package dev.sessioncontrol.vibe;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.vibe.internal.VibeHarness;
import java.util.List;
import java.util.Set;

/**
 * Reads Mistral Vibe's sessions from their folders, and changes them through {@code
 * vibe-app-server}.
 *
 * @since 0.2.0
 */
public final class VibeAdapter implements HarnessAdapter {
  /**
   * Creates the adapter, and reads nothing yet. A control finds it by itself, unless it is given a
   * list of adapters.
   */
  public VibeAdapter() {}

  @Override
  public HarnessId id() {
    return HarnessId.VIBE;
  }

  @Override
  public List<String> testedVersions() {
    return List.of("3.0.2");
  }

  @Override
  public Set<SessionVerb> knownVerbs() {
    return Verbs.WITH_COPIES;
  }

  @Override
  public Harness open(HarnessContext context) {
    return new VibeHarness(context);
  }
}
