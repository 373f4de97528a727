package dev.sessioncontrol.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.core.LocalSessionControl;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CappedStreamTest {
  @ParameterizedTest
  @CsvSource({"50, 2, [2]", "2, 4, '[2, 2]'", "2, 3, '[2, 2]'", "3, 9, '[3, 3]'"})
  void aCapGivesTheNewestRowsAndAsksForNoMorePages(int limit, int cap, String pages) {
    InMemoryHarness codex = InMemoryHarness.of(HarnessId.CODEX);
    IntStream.range(0, 5).forEach(i -> codex.add("Title " + i));
    SessionQuery query = SessionQuery.builder().limit(limit).build();
    List<Integer> asked = new ArrayList<>();
    try (SessionControl control =
        LocalSessionControl.builder().environment(Map.of()).adapters(codex).build()) {
      SessionControl spy =
          (SessionControl)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {SessionControl.class},
                  (proxy, method, arguments) -> {
                    if (method.isDefault()) {
                      return InvocationHandler.invokeDefault(proxy, method, arguments);
                    }
                    asked.add(((SessionQuery) arguments[0]).limit());
                    return method.invoke(control, arguments);
                  });
      List<SessionRow> all = control.stream(query).toList();

      assertThat(all).as("the limit is no cap").hasSize(5);
      assertThat(spy.stream(query, cap).toList()).isEqualTo(all.subList(0, Math.min(cap, 5)));
      assertThat(asked).hasToString(pages);
      assertThatThrownBy(() -> control.stream(query, 0)).hasMessageContaining("maxRows");
    }
  }
}
