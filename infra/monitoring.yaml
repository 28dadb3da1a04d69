AWSTemplateFormatVersion: "2010-09-09"
Description: pagepith's alarms and dashboard.

Parameters:
  ServiceName: {Type: String}
  AlarmEmail: {Type: String}
  ApiId: {Type: String}
  IngestFunction: {Type: String}
  FallbackFunction: {Type: String}
  ArchiveFunction: {Type: String}
  ApiFunction: {Type: String}
  IngestQueue: {Type: String}
  RetryQueue: {Type: String}
  FallbackQueue: {Type: String}
  ArchiveQueue: {Type: String}
  IngestDeadLetters: {Type: String}
  FallbackDeadLetters: {Type: String}
  ArchiveDeadLetters: {Type: String}

Conditions:
  HasEmail: !Not [!Equals [!Ref AlarmEmail, ""]]

Resources:
  AlarmTopic:
    Type: AWS::SNS::Topic

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasEmail
    Properties: {TopicArn: !Ref AlarmTopic, Protocol: email, Endpoint: !Ref AlarmEmail}

  DeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Messages have failed every attempt. Run `pagepith status`.
      AlarmActions: [!Ref AlarmTopic]
      TreatMissingData: notBreaching
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 1
      Metrics:
        - {Id: total, Expression: "SUM(METRICS())"}
        - Id: ingest
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/SQS, MetricName: ApproximateNumberOfMessagesVisible, Dimensions: [{Name: QueueName, Value: !Ref IngestDeadLetters}]}
            Period: 300
            Stat: Maximum
        - Id: fallback
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/SQS, MetricName: ApproximateNumberOfMessagesVisible, Dimensions: [{Name: QueueName, Value: !Ref FallbackDeadLetters}]}
            Period: 300
            Stat: Maximum
        - Id: archive
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/SQS, MetricName: ApproximateNumberOfMessagesVisible, Dimensions: [{Name: QueueName, Value: !Ref ArchiveDeadLetters}]}
            Period: 300
            Stat: Maximum

  QueueAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A message has waited for over two hours.
      AlarmActions: [!Ref AlarmTopic]
      TreatMissingData: notBreaching
      ComparisonOperator: GreaterThanThreshold
      Threshold: 7200
      EvaluationPeriods: 2
      Metrics:
        - {Id: total, Expression: "MAX(METRICS())"}
        - Id: ingest
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/SQS, MetricName: ApproximateAgeOfOldestMessage, Dimensions: [{Name: QueueName, Value: !Ref IngestQueue}]}
            Period: 300
            Stat: Maximum
        - Id: retry
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/SQS, MetricName: ApproximateAgeOfOldestMessage, Dimensions: [{Name: QueueName, Value: !Ref RetryQueue}]}
            Period: 300
            Stat: Maximum
        - Id: fallback
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/SQS, MetricName: ApproximateAgeOfOldestMessage, Dimensions: [{Name: QueueName, Value: !Ref FallbackQueue}]}
            Period: 300
            Stat: Maximum
        - Id: archive
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/SQS, MetricName: ApproximateAgeOfOldestMessage, Dimensions: [{Name: QueueName, Value: !Ref ArchiveQueue}]}
            Period: 300
            Stat: Maximum

  ErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Functions are crashing, timing out or failing messages.
      AlarmActions: [!Ref AlarmTopic]
      TreatMissingData: notBreaching
      ComparisonOperator: GreaterThanThreshold
      Threshold: 4
      EvaluationPeriods: 1
      Metrics:
        - {Id: total, Expression: "SUM(METRICS())"}
        - Id: ingest
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref IngestFunction}]}
            Period: 300
            Stat: Sum
        - Id: fallback
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref FallbackFunction}]}
            Period: 300
            Stat: Sum
        - Id: archive
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref ArchiveFunction}]}
            Period: 300
            Stat: Sum
        - Id: api
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref ApiFunction}]}
            Period: 300
            Stat: Sum
        - Id: messages
          ReturnData: false
          MetricStat:
            Metric: {Namespace: pagepith, MetricName: FailedMessages, Dimensions: [{Name: service, Value: !Ref ServiceName}]}
            Period: 300
            Stat: Sum

  ThrottlesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Lambda is throttling the functions. Raise the account's quota, or lower the concurrency.
      AlarmActions: [!Ref AlarmTopic]
      TreatMissingData: notBreaching
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 1
      Metrics:
        - {Id: total, Expression: "SUM(METRICS())"}
        - Id: ingest
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Throttles, Dimensions: [{Name: FunctionName, Value: !Ref IngestFunction}]}
            Period: 300
            Stat: Sum
        - Id: fallback
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Throttles, Dimensions: [{Name: FunctionName, Value: !Ref FallbackFunction}]}
            Period: 300
            Stat: Sum
        - Id: archive
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Throttles, Dimensions: [{Name: FunctionName, Value: !Ref ArchiveFunction}]}
            Period: 300
            Stat: Sum
        - Id: api
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Throttles, Dimensions: [{Name: FunctionName, Value: !Ref ApiFunction}]}
            Period: 300
            Stat: Sum

  LanguageModelAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The language model's provider refuses the key, the model or the request. Its message is in the log.
      AlarmActions: [!Ref AlarmTopic]
      TreatMissingData: notBreaching
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 1
      Namespace: pagepith
      MetricName: LanguageModelMisconfigured
      Dimensions: [{Name: service, Value: !Ref ServiceName}]
      Statistic: Sum
      Period: 300

  ApiErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The API is answering with server errors.
      AlarmActions: [!Ref AlarmTopic]
      TreatMissingData: notBreaching
      ComparisonOperator: GreaterThanThreshold
      Threshold: 4
      EvaluationPeriods: 1
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref ApiId}]
      Statistic: Sum
      Period: 300

  RoutedShareAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Over 40% of an hour's pages (of at least 100) went to the fallback.
      AlarmActions: [!Ref AlarmTopic]
      TreatMissingData: notBreaching
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0.4
      EvaluationPeriods: 1
      Metrics:
        - {Id: total, Expression: "IF(pages >= 100, routed / pages, 0)"}
        - Id: pages
          ReturnData: false
          MetricStat:
            Metric: {Namespace: pagepith, MetricName: Pages, Dimensions: [{Name: service, Value: !Ref ServiceName}]}
            Period: 3600
            Stat: Sum
        - Id: routed
          ReturnData: false
          MetricStat:
            Metric: {Namespace: pagepith, MetricName: Routed, Dimensions: [{Name: service, Value: !Ref ServiceName}]}
            Period: 3600
            Stat: Sum

  DegradedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Pages are being extracted without the promoted model, site rules, corrections or site memory.
      AlarmActions: [!Ref AlarmTopic]
      TreatMissingData: notBreaching
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 2
      Namespace: pagepith
      MetricName: Degraded
      Dimensions: [{Name: service, Value: !Ref ServiceName}]
      Statistic: Sum
      Period: 300

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardName: !Sub ${ServiceName}-${AWS::Region}
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Pages", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["pagepith", "Pages", "service", "${ServiceName}"],
              ["pagepith", "Routed", "service", "${ServiceName}"],
              ["pagepith", "Failed", "service", "${ServiceName}"],
              ["pagepith", "ArchivePages", "service", "${ServiceName}"],
              ["pagepith", "ArchivePagesFailed", "service", "${ServiceName}"],
              ["pagepith", "ArchivesFailed", "service", "${ServiceName}"],
              ["pagepith", "Degraded", "service", "${ServiceName}"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Fallback", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["pagepith", "Finalised", "service", "${ServiceName}"],
              ["pagepith", "FallbackWon", "service", "${ServiceName}"],
              ["pagepith", "LanguageModelNoAnswer", "service", "${ServiceName}"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Oldest message (seconds)", "region": "${AWS::Region}", "stat": "Maximum", "metrics": [
              ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${IngestQueue}"],
              ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${RetryQueue}"],
              ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${FallbackQueue}"],
              ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${ArchiveQueue}"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Dead letters", "region": "${AWS::Region}", "stat": "Maximum", "metrics": [
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${IngestDeadLetters}"],
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${FallbackDeadLetters}"],
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${ArchiveDeadLetters}"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Function errors", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["AWS/Lambda", "Errors", "FunctionName", "${IngestFunction}"],
              ["AWS/Lambda", "Errors", "FunctionName", "${FallbackFunction}"],
              ["AWS/Lambda", "Errors", "FunctionName", "${ArchiveFunction}"],
              ["AWS/Lambda", "Errors", "FunctionName", "${ApiFunction}"],
              ["pagepith", "FailedMessages", "service", "${ServiceName}"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Duration (ms, p95)", "region": "${AWS::Region}", "stat": "p95", "metrics": [
              ["AWS/Lambda", "Duration", "FunctionName", "${IngestFunction}"],
              ["AWS/Lambda", "Duration", "FunctionName", "${FallbackFunction}"],
              ["AWS/Lambda", "Duration", "FunctionName", "${ArchiveFunction}"],
              ["AWS/Lambda", "Duration", "FunctionName", "${ApiFunction}"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "API", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["AWS/ApiGateway", "Count", "ApiId", "${ApiId}"],
              ["AWS/ApiGateway", "4xx", "ApiId", "${ApiId}"],
              ["AWS/ApiGateway", "5xx", "ApiId", "${ApiId}"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Language-model tokens", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["pagepith", "LanguageModelTokens", "service", "${ServiceName}"]]}}
        ]}

Outputs:
  AlarmTopic: {Value: !Ref AlarmTopic}
