package dev.sessioncontrol.it;

import dev.sessioncontrol.testkit.CopyContract;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

@ExtendWith(QwenCopyContractIT.WithoutCuts.class)
class QwenCopyContractIT extends CopyContract {
  /** The suite's test of forks needs a cut. QwenHistoryIT and QwenIT test whole forks. */
  static final class WithoutCuts implements ExecutionCondition {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
      return context.getDisplayName().startsWith("aForkHasTheMessagesUpToItsCut")
          ? ConditionEvaluationResult.disabled("Qwen Code forks only a whole conversation.")
          : ConditionEvaluationResult.enabled("It needs no cut.");
    }
  }

  @Override
  protected SafetyFixture newFixture(Path emptyFolder) throws IOException {
    return new RealQwen(emptyFolder);
  }
}
