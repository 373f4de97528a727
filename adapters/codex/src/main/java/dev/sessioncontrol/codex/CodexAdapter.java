package dev.sessioncontrol.codex;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.codex.internal.CodexHarness;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Set;

/**
 * Lists Codex's threads from its index and files, and changes them through the {@code codex}
 * command or a private {@code codex app-server}.
 */
public final class CodexAdapter implements HarnessAdapter {
  /**
   * Creates the adapter, and reads nothing yet. A control finds it by itself, unless it is given a
   * list of adapters.
   */
  public CodexAdapter() {}

  @Override
  public HarnessId id() {
    return HarnessId.CODEX;
  }

  @Override
  public List<String> testedVersions() {
    return List.of("0.135.0", "0.140.0", "0.177.3");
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
    return new CodexHarness(context);
  }
}
