package dev.sessioncontrol.gemini;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.gemini.internal.GeminiHarness;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Set;

/**
 * Lists Gemini CLI's conversations from their files, and deletes and forks them through the {@code
 * gemini} command, which is kept from every other conversation.
 */
public final class GeminiAdapter implements HarnessAdapter {
  /**
   * Creates the adapter, and reads nothing yet. A control finds it by itself, unless it is given a
   * list of adapters.
   */
  public GeminiAdapter() {}

  @Override
  public HarnessId id() {
    return HarnessId.GEMINI;
  }

  @Override
  public List<String> testedVersions() {
    return List.of("0.72.0");
  }

  @Override
  public Set<SessionVerb> knownVerbs() {
    return Verbs.WITH_COPIES;
  }

  @Override
  public Harness open(HarnessContext context) {
    return new GeminiHarness(context);
  }
}
