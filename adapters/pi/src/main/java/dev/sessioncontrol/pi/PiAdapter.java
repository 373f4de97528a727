package dev.sessioncontrol.pi;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.pi.internal.PiHarness;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;

/** Lists pi's sessions from their files, and renames them through {@code pi --mode rpc}. */
public final class PiAdapter implements HarnessAdapter {
  public PiAdapter() {}

  @Override
  public HarnessId id() {
    return HarnessId.PI;
  }

  @Override
  public Harness open(HarnessContext context) {
    return new PiHarness(context);
  }
}
