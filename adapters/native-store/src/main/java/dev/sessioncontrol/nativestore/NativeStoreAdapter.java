package dev.sessioncontrol.nativestore;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.nativestore.internal.FileOperations;
import dev.sessioncontrol.nativestore.internal.NativeHarness;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Set;

/** Lists and changes the conversations of a {@link NativeStore}. It needs no program. */
public final class NativeStoreAdapter implements HarnessAdapter {
  /**
   * Creates the adapter, and reads nothing yet. A control finds it by itself, unless it is given a
   * list of adapters.
   */
  public NativeStoreAdapter() {}

  @Override
  public HarnessId id() {
    return HarnessId.SUPERCODE;
  }

  @Override
  public List<String> testedVersions() {
    return List.of("0.5.150");
  }

  @Override
  public Set<SessionVerb> knownVerbs() {
    return Verbs.WITH_COPIES;
  }

  @Override
  public Harness open(HarnessContext context) {
    return new NativeHarness(context, FileOperations.REAL);
  }
}
