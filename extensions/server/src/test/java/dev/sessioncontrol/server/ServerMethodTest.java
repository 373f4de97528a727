package dev.sessioncontrol.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ServerMethodTest {
  private final ServerMethod method =
      ServerMethod.builder("notes.get", "GET", "/notes/{id}")
          .required("id", ParamType.TEXT)
          .optional("lines", ParamType.INTEGER)
          .optional("raw", ParamType.BOOLEAN)
          .build(
              params ->
                  List.of(
                      params.text("id"),
                      params.optionalInteger("lines").orElse(50),
                      params.flag("raw")));

  @Test
  void aHandlerGetsWhatWasDeclared() {
    assertThat(method.call(Map.of("id", "a"))).isEqualTo(List.of("a", 50L, false));
    assertThat(method.call(Map.of("id", "a", "lines", 3, "raw", true)))
        .isEqualTo(List.of("a", 3L, true));
  }

  @Test
  void otherParamsNeverReachIt() {
    assertThatThrownBy(() -> method.call(Map.of()))
        .hasMessage("params do not decode: id is missing");
    assertThatThrownBy(() -> method.call(Map.of("id", "a", "lines", "3")))
        .hasMessage("params do not decode: lines must be an integer");
    assertThatThrownBy(() -> method.call(Map.of("id", "a", "line", 3)))
        .hasMessage("params do not decode: 'line' is not a param of notes.get");
  }

  @Test
  void aPathVariableMustBeDeclared() {
    assertThatThrownBy(() -> ServerMethod.builder("a", "GET", "/{id}").build(params -> null))
        .hasMessage("a does not declare id.");
  }
}
