package dev.sessioncontrol.testkit.internal;

import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A fixture whose door is a {@link FakeProgram}, and which therefore has every fault. */
public interface FakeProgramFixture extends SafetyFixture {
  FakeProgram program();

  @Override
  default Set<DoorFault> faults() {
    return EnumSet.allOf(DoorFault.class);
  }

  @Override
  default void misbehave(DoorFault fault) {
    program().setFault(fault);
  }

  @Override
  default void behave() {
    program().setFault(null);
  }

  @Override
  default List<ProcessHandle> doorProcesses() {
    return program().processes();
  }

  @Override
  default void close() throws IOException {
    program().close();
  }
}
