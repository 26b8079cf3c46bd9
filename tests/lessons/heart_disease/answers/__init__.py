from tests.lessons.heart_disease.answers import data, evaluation, models

RIGHT = data.RIGHT | models.RIGHT | evaluation.RIGHT
WRONG = data.WRONG | models.WRONG | evaluation.WRONG
CLAIMS = {
    "more parameters than patients": "model.count_params() > len(heart)",
    "the network's validation loss is well under the constant baseline's": (
        "metrics.log_loss(y_val, p_val) < baseline_scores(y_train.ravel(), y_val.ravel())[1] - 0.05"
    ),
    "no regularisation changes much": "np.ptp([np.mean(each) for each in sweep.values()]) < 0.1",
    "all three rank far better than guessing": (
        "min(metrics.roc_auc_score(y_val, p) for p in on_validation.values()) > 0.75"
    ),
    "log loss notices quartering": (
        "metrics.log_loss(y_val, p_val / 4) > metrics.log_loss(y_val, p_val)"
    ),
    "all three beat the constant guess in cross-validation": (
        "fold_losses.mean().iloc[1:].max() < fold_losses['constant'].mean() - 0.1"
    ),
    "the models differ less than the folds": (
        "np.ptp(fold_losses.mean().iloc[1:]) < fold_losses.std().iloc[1:].mean()"
    ),
    "the constant model is right seven times in ten": "final['constant']['accuracy'] > 0.7",
    "all three rank test patients well": "min(final[n]['roc_auc'] for n in on_validation) > 0.75",
    "test accuracies are a few patients apart": (
        "np.ptp([final[n]['accuracy'] for n in on_validation]) < 7 / 60"
    ),
    "the bundle matches the notebook": "abs(from_bundle[0] - p_val[0]) < 1e-5",
}
