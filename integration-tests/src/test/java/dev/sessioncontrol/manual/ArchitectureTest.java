package dev.sessioncontrol.manual;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.spi.HarnessAdapter;
import java.util.List;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/**
 * Holds the arrows between the modules, the shape of the public API, and the rules of a good guest.
 */
class ArchitectureTest {
  private static final String ROOT = "dev.sessioncontrol";
  private static final String HOST = ROOT + ".host..";
  private static final String OPENCODE_CLIENT = ROOT + ".opencodeclient..";
  private static final List<String> API =
      List.of(ROOT, ROOT + ".spi", ROOT + ".internal", "java..", "org.jspecify..");
  private static final Pattern TESTS =
      Pattern.compile(".*(/dev/sessioncontrol/(it|manual)|-tests\\.jar!)/.*");

  static final JavaClasses LIBRARY_AND_CLI =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.matches(TESTS))
          .importPackages(ROOT);

  private static final JavaClasses LIBRARY =
      LIBRARY_AND_CLI.that(DescribedPredicate.not(resideInAPackage(ROOT + ".cli..")));

  static List<String> adapterPackages() {
    // The ACP adapter is no service: a caller makes one for each agent.
    return Stream.concat(
            ServiceLoader.load(HarnessAdapter.class).stream()
                .map(provider -> provider.type().getPackageName() + ".."),
            Stream.of(ROOT + ".acp.."))
        .toList();
  }

  private static Stream<JavaClass> publicTypes() {
    return LIBRARY.stream().filter(ArchitectureTest::isApi);
  }

  private static boolean isApi(JavaClass type) {
    return !type.getPackageName().contains(".internal")
        && isVisible(type)
        && type.getEnclosingClass().map(ArchitectureTest::isApi).orElse(true);
  }

  private static boolean isVisible(HasModifiers element) {
    return element.getModifiers().contains(JavaModifier.PUBLIC)
        || element.getModifiers().contains(JavaModifier.PROTECTED);
  }

  private static Stream<JavaClass> exposedBy(JavaClass type) {
    return Stream.concat(
        Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream())
            .flatMap(parent -> parent.getAllInvolvedRawTypes().stream()),
        type.getMembers().stream()
            .filter(ArchitectureTest::isVisible)
            .flatMap(member -> member.getAllInvolvedRawTypes().stream()));
  }

  private static boolean declares(JavaClass type, String method) {
    return type.getMethods().stream().anyMatch(each -> each.getName().equals(method));
  }

  private static void assertUsesOnlyTheApiAnd(String own, String... others) {
    String[] allowed =
        Stream.of(API, List.of(own), List.of(others)).flatMap(List::stream).toArray(String[]::new);
    classes()
        .that()
        .resideInAPackage(own)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(allowed)
        .check(LIBRARY);
  }

  static DescribedPredicate<JavaAccess<?>> matching(String pattern) {
    return DescribedPredicate.describe(
        pattern, access -> access.getTarget().getFullName().matches(pattern));
  }

  @Test
  void arrowsPointOneWay() {
    String[] libraries = {
      "com.fasterxml..",
      "okhttp3..",
      "okio..",
      "org.sqlite..",
      "com.github.luben..",
      HOST,
      ROOT + ".support.."
    };
    Stream.of(ROOT, ROOT + ".spi", ROOT + ".internal", HOST)
        .forEach(ArchitectureTest::assertUsesOnlyTheApiAnd);
    assertUsesOnlyTheApiAnd(ROOT + ".core..", HOST, "org.osgi.framework..");
    assertUsesOnlyTheApiAnd(ROOT + ".json..", "com.fasterxml..");
    assertUsesOnlyTheApiAnd(ROOT + ".testkit..", HOST, "org.junit..");
    assertUsesOnlyTheApiAnd(ROOT + ".support..", libraries);
    assertUsesOnlyTheApiAnd(OPENCODE_CLIENT, libraries);
    for (String adapter : adapterPackages()) {
      Stream<String> own =
          adapter.equals(ROOT + ".opencode..") ? Stream.of(OPENCODE_CLIENT) : Stream.empty();
      assertUsesOnlyTheApiAnd(
          adapter, Stream.concat(Stream.of(libraries), own).toArray(String[]::new));
    }
  }

  @Test
  void extensionsKnowNoCoreAndNoAdapterAndTheClientNoServer() {
    String json = ROOT + ".json..";
    String support = ROOT + ".support..";
    assertUsesOnlyTheApiAnd(ROOT + ".history..", json, HOST);
    assertUsesOnlyTheApiAnd(ROOT + ".server..", json, HOST, "org.apache.hc..", "jdk.net");
    assertUsesOnlyTheApiAnd(ROOT + ".remote..", json, HOST, "org.apache.hc..", "javax.net..");
    assertUsesOnlyTheApiAnd(
        ROOT + ".opencoderuns..", support, json, OPENCODE_CLIENT, HOST, "com.fasterxml..");
    assertUsesOnlyTheApiAnd(
        ROOT + ".supervisor..",
        support,
        json,
        HOST,
        ROOT + ".server",
        "com.fasterxml..",
        "org.sqlite..",
        "com.sun.net.httpserver");
  }

  @Test
  void coreHasNoHttpAndNoSql() {
    noClasses()
        .that()
        .resideInAPackage(ROOT + ".core..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.sql..", "java.net.http..")
        .check(LIBRARY);
  }

  @Test
  void noAdapterDecidesSuccess() {
    noClasses()
        .that()
        .resideInAnyPackage(adapterPackages().toArray(String[]::new))
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(SessionMutationOutcome.class)
        .check(LIBRARY);
  }

  /** Gemini's GateFile writes to a named pipe, which it can make only in a scratch home. */
  @Test
  void noAdapterWritesThroughAStreamButToAScratchPipe() {
    noClasses()
        .that()
        .resideInAnyPackage(adapterPackages().toArray(String[]::new))
        .and()
        .doNotHaveFullyQualifiedName(ROOT + ".gemini.internal.GateFile")
        .should()
        .accessTargetWhere(
            matching(".*(FileOutputStream|FileWriter|RandomAccessFile\\.(write|setLength)).*"))
        .check(LIBRARY);
  }

  @Test
  void onlyTheNativeStoreWritesFiles() {
    noClasses()
        .that()
        .resideInAnyPackage(adapterPackages().toArray(String[]::new))
        .and()
        .resideOutsideOfPackage(ROOT + ".nativestore..")
        .should()
        .accessTargetWhere(
            matching(
                ".*(Files\\.(write|delete|move|copy|create|set|newOutput|newBufferedWriter|newByteChannel)|FileChannel\\.open|FileTrees\\.|StateFiles\\.|HeldLock\\.|java\\.sql\\.).*"))
        .check(LIBRARY);
  }

  @Test
  void theLibraryIsAGoodGuest() {
    noClasses()
        .should()
        .accessTargetWhere(
            matching(
                ".*(System\\.(out|err|exit|setProperty|getProperty)|addShutdownHook|printStackTrace|DriverManager).*"))
        .check(LIBRARY);
    noClasses()
        .that()
        .areNotAssignableTo(LocalSessionControl.Builder.class)
        .should()
        .accessTargetWhere(matching(".*System\\.getenv.*"))
        .check(LIBRARY);
    fields().that().areStatic().should().beFinal().check(LIBRARY);
    noFields()
        .that()
        .areStatic()
        .should()
        .haveRawType(resideInAPackage("java.util.concurrent..").or(assignableTo(ThreadLocal.class)))
        .check(LIBRARY);
  }

  @Test
  void noOtherLibrarysTypeAndNoInternalOneIsInThePublicApi() {
    assertThat(publicTypes().flatMap(ArchitectureTest::exposedBy).distinct())
        .isNotEmpty()
        .allMatch(
            type ->
                type.isPrimitive()
                    || type.getPackageName().matches("java\\.(?!sql).*")
                    || (type.getPackageName().startsWith(ROOT) && isApi(type)));
  }

  @Test
  void publicClassesCanGrow() {
    assertThat(publicTypes())
        .isNotEmpty()
        .noneMatch(JavaClass::isRecord)
        .allMatch(
            type ->
                type.isEnum()
                    || type.getModifiers().contains(JavaModifier.FINAL)
                    || type.getModifiers().contains(JavaModifier.ABSTRACT));
  }

  @Test
  void callersNeedNoConstructor() {
    assertThat(
            publicTypes()
                .filter(
                    type -> type.getConstructors().stream().anyMatch(ArchitectureTest::isVisible)))
        .isNotEmpty()
        .allMatch(
            type ->
                type.getPackageName().equals(ROOT + ".spi")
                    || type.isAssignableTo(HarnessAdapter.class)
                    || type.getModifiers().contains(JavaModifier.ABSTRACT));
  }

  @Test
  void aValueThatComparesAlsoHashesAndPrints() {
    assertThat(publicTypes().filter(type -> declares(type, "equals")))
        .isNotEmpty()
        .allMatch(type -> declares(type, "hashCode") && declares(type, "toString"));
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(LIBRARY.stream().map(JavaClass::getPackage).distinct())
        .allMatch(each -> each.isAnnotatedWith(NullMarked.class));
  }
}
