package dev.sessioncontrol.qwen;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.qwen.internal.QwenHarness;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Set;

/**
 * Reads Qwen Code's conversations from their files, and changes them through {@code qwen --acp} and
 * a private {@code qwen serve}.
 *
 * @since 0.2.0
 */
public final class QwenAdapter implements HarnessAdapter {
  /**
   * Creates the adapter, and reads nothing yet. A control finds it by itself, unless it is given a
   * list of adapters.
   */
  public QwenAdapter() {}

  @Override
  public HarnessId id() {
    return HarnessId.QWEN;
  }

  @Override
  public List<String> testedVersions() {
    return List.of("0.24.4");
  }

  @Override
  public Set<SessionVerb> knownVerbs() {
    return Verbs.WITH_COPIES;
  }

  @Override
  public Harness open(HarnessContext context) {
    return new QwenHarness(context);
  }
}
