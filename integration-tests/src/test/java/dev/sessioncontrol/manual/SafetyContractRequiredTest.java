package dev.sessioncontrol.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.spi.HarnessAdapter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What is opt-in for another's adapter is required of ours. */
class SafetyContractRequiredTest {
  private static final String PROVIDERS =
      "src/main/resources/META-INF/services/" + HarnessAdapter.class.getName();

  @Test
  void everyAdapterHasATestThatExtendsTheSafetyContract() throws IOException {
    try (Stream<Path> modules = Files.list(Manual.ROOT.resolve("adapters"))) {
      long adapters = 0;
      for (Path module : modules.filter(each -> Files.exists(each.resolve(PROVIDERS))).toList()) {
        long provided = Files.readAllLines(module.resolve(PROVIDERS)).size();
        assertThat(contractTests(module))
            .as("%s", module)
            .filteredOn(source -> source.contains(" extends SafetyContract "))
            .hasSizeGreaterThanOrEqualTo((int) provided);
        adapters += provided;
      }
      assertThat(adapters).isEqualTo(ServiceLoader.load(HarnessAdapter.class).stream().count());
    }
  }

  private static List<String> contractTests(Path module) throws IOException {
    List<String> sources = new ArrayList<>();
    try (Stream<Path> files = Files.walk(module.resolve("src/test/java"))) {
      for (Path file :
          files.filter(each -> each.toString().endsWith("ContractTest.java")).toList()) {
        sources.add(Files.readString(file));
      }
    }
    return sources;
  }
}
