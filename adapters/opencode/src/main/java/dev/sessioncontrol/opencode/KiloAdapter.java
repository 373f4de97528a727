package dev.sessioncontrol.opencode;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.opencode.internal.OpenCodeHarness;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Set;

/**
 * Lists and changes Kilo's sessions through a given server. With none, it lists from Kilo's
 * database and makes changes through a private {@code kilo serve}.
 *
 * @since 0.2.0
 */
public final class KiloAdapter implements HarnessAdapter {
  /**
   * Creates the adapter, and reads nothing yet. A control finds it by itself, unless it is given a
   * list of adapters.
   */
  public KiloAdapter() {}

  @Override
  public HarnessId id() {
    return HarnessId.KILO;
  }

  @Override
  public List<String> testedVersions() {
    return Product.KILO.testedVersions();
  }

  @Override
  public Set<SessionVerb> knownVerbs() {
    return Verbs.WITH_COPIES;
  }

  @Override
  public Harness open(HarnessContext context) {
    return new OpenCodeHarness(Product.KILO, context);
  }
}
