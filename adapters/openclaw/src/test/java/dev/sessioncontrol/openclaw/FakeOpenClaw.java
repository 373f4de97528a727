package dev.sessioncontrol.openclaw;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.support.fixtures.Calls;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.function.Executable;

/** A throw-away home with a state folder and its gateway, which the environment points at. */
final class FakeOpenClaw implements AutoCloseable {
  final StateFolder state;
  final FakeGateway gateway;
  final Map<String, String> environment = new HashMap<>();
  private final List<SessionControl> opened = new ArrayList<>();
  private FakeProgram program;

  FakeOpenClaw(Path home) throws IOException {
    state = new StateFolder(home.resolve(".openclaw"));
    gateway = new FakeGateway(state);
    environment.put("HOME", home.toString());
    environment.put("OPENCLAW_GATEWAY_PORT", Integer.toString(gateway.port()));
    environment.put("OPENCLAW_GATEWAY_TOKEN", FakeGateway.SECRET);
  }

  /** Puts an {@code openclaw} that does nothing on the PATH. */
  FakeProgram installProgram() throws IOException {
    Path home = state.path.getParent();
    environment.put("PATH", home.toString());
    program = new FakeProgram(home.resolve("openclaw"), "", run -> {});
    return program;
  }

  /** Returns a builder that reads through the gateway, or else in the state folder. */
  LocalSessionControl.Builder builder(boolean throughGateway) {
    LocalSessionControl.Builder builder = LocalSessionControl.builder().environment(environment);
    return throughGateway ? builder.endpoint(HarnessId.OPENCLAW, gateway.url()) : builder;
  }

  SessionControl control() {
    return control(false);
  }

  SessionControl control(boolean throughGateway) {
    return open(builder(throughGateway));
  }

  /** Returns a control that is closed with this. */
  SessionControl open(LocalSessionControl.Builder builder) {
    SessionControl control = builder.build();
    opened.add(control);
    return control;
  }

  static SessionQuery.Builder query() {
    return SessionQuery.builder().harnesses(HarnessId.OPENCLAW);
  }

  static List<SessionRef> refs(SessionControl control, SessionQuery.Builder query) {
    return control.stream(query.build()).map(SessionRow::ref).toList();
  }

  /** Returns the message of a call that must fail in a certain way. */
  static String failure(Reason reason, Effect effect, Executable call) {
    SessionControlException error = Calls.failure(reason, effect, call);
    assertThat(error.getMessage() + error.ran()).doesNotContain(FakeGateway.SECRET);
    return error.getMessage();
  }

  @Override
  public void close() {
    opened.forEach(SessionControl::close);
    gateway.close();
    if (program != null) {
      program.close();
    }
  }
}
