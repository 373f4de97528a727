package dev.sessioncontrol.pi;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.pi.internal.PiHarness;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;

/** Lists pi's sessions from their files, and renames them through {@code pi --mode rpc}. */
public final class PiAdapter implements HarnessAdapter {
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
  public Harness open(HarnessContext context) {
    return new PiHarness(context);
  }
}
