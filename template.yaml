AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: pagepith - pages dropped in a bucket come out as clean content.

Metadata:
  # It checks the empty default of VpcSecurityGroupIds as an ID, where HasVpc rules that out.
  cfn-lint: {config: {ignore_checks: [W1033]}}

Parameters:
  QualityThreshold:
    Description: A result with a lower predicted F1 is provisional and goes to the fallback.
    Type: Number
    Default: 0.80
    MinValue: 0
    MaxValue: 1
  MaxPageBytes:
    Description: A larger page, packed or unpacked, gets the error too_large.
    Type: Number
    Default: 20971520
    MinValue: 1
  IngestConcurrency:
    Description: >-
      The most invocations at once for each of three queues. The defaults fit a new account's quota of 10;
      raise them with it.
    Type: Number
    Default: 2
    MinValue: 2
    MaxValue: 1000
  FallbackConcurrency:
    Description: The most fallback invocations at once, and so the most language-model calls.
    Type: Number
    Default: 2
    MinValue: 2
    MaxValue: 1000
  ApiRequestsPerSecond:
    Description: The steady rate, and the burst, above which each API route answers 429.
    Type: Number
    Default: 20
    MinValue: 1
  ExtractRetentionDays:
    Description: How long a doubtful page that was sent to POST /extract is kept, with its result.
    Type: Number
    Default: 1
    MinValue: 1
  SiteMemory:
    Description: Remember each site's layout in DynamoDB.
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
  ResultFiles:
    Description: What is written beside each K.json. Each file is one more S3 write for every page.
    Type: String
    Default: markdown
    AllowedValues: [markdown, chunks, both, none]
  ResultEventBus:
    Description: The name of an EventBridge bus, such as default, on which to announce results. Optional.
    Type: String
    Default: ""
    AllowedPattern: "[A-Za-z0-9._-]*"
  BackfillBucket:
    Description: Another bucket that `pagepith backfill` may read. Optional.
    Type: String
    Default: ""
    AllowedPattern: "[a-z0-9.-]*"
  ModelRefreshSeconds:
    Description: How often a warm function looks for a newly promoted model.
    Type: Number
    Default: 60
    MinValue: 0
  LlmProvider:
    Description: A language model for pages that are still doubtful after the local fallback.
    Type: String
    Default: none
    AllowedValues: [none, bedrock, openai]
  LlmModel:
    Description: A Bedrock model or inference profile ID, or the OpenAI-compatible server's model name.
    Type: String
    Default: ""
  LlmBaseUrl:
    Description: The OpenAI-compatible server's address, up to and including /v1.
    Type: String
    Default: ""
    AllowedPattern: "(https://.+)?"
  LlmSecretArn:
    Description: The full ARN of a Secrets Manager secret whose text is that server's key. Optional.
    Type: String
    Default: ""
  LlmPageTokens:
    Description: The most tokens, in and out, to spend on one attempt at a page.
    Type: Number
    Default: 32000
    MinValue: 1000
  LlmAnswerTokens:
    Description: The most tokens for one answer, a reasoning model's thinking included.
    Type: Number
    Default: 4096
    MinValue: 16
  KeepLlmAnswers:
    Description: Keep the language model's answers as training data, marked as model-labelled.
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
  Retraining:
    Description: Deploy the scheduled SageMaker retraining and its gate.
    Type: String
    Default: "true"
    AllowedValues: ["true", "false"]
  RetrainingSchedule:
    Description: An EventBridge Scheduler expression, in UTC.
    Type: String
    Default: cron(0 3 ? * SUN *)
  TrainingInstanceType:
    Type: String
    Default: ml.g5.2xlarge
  TrainingMaxSeconds:
    Description: The cap on a training job's run time.
    Type: Number
    Default: 14400
    MinValue: 600
    MaxValue: 86400
  TrainingImage:
    Description: A PyTorch training image. Empty means AWS's own; some regions keep it in another account.
    Type: String
    Default: ""
  TrainingHyperparameters:
    Description: A JSON object of strings for every job.
    Type: String
    Default: "{}"
    AllowedPattern: '\{.*\}'
  KmsKeyArn:
    Description: >-
      A symmetric KMS key for the buckets, queues, table and logs. Its policy must admit S3 and CloudWatch Logs.
      Optional; without it, AWS's own keys encrypt them.
    Type: String
    Default: ""
    AllowedPattern: "(arn:[a-z-]+:kms:[a-z0-9-]+:[0-9]{12}:key/[a-z0-9-]+)?"
    ConstraintDescription: must be the ARN of a key, not of an alias
  VpcSubnetIds:
    Description: Private subnets for the functions and the training job, joined by commas. Optional.
    Type: String
    Default: ""
    AllowedPattern: "(subnet-[0-9a-f]+(,subnet-[0-9a-f]+)*)?"
    ConstraintDescription: must be subnet IDs, joined by commas without spaces
  VpcSecurityGroupIds:
    Description: Their security groups, joined by commas.
    Type: String
    Default: ""
    AllowedPattern: "(sg-[0-9a-f]+(,sg-[0-9a-f]+)*)?"
    ConstraintDescription: must be security group IDs, joined by commas without spaces
  JwtIssuer:
    Description: An OpenID Connect issuer. The API then has a second address, which takes its tokens. Optional.
    Type: String
    Default: ""
    AllowedPattern: "(https://.+)?"
  JwtAudience:
    Description: The audiences or client IDs that a token may name, joined by commas.
    Type: String
    Default: ""
    AllowedPattern: "([^ ,]+(,[^ ,]+)*)?"
    ConstraintDescription: must be joined by commas without spaces
  JwtExtractScope:
    Description: The scope that lets a token send pages, and read a result by its ID.
    Type: String
    Default: pagepith/extract
    AllowedPattern: "[^ ]+"
  JwtManageScope:
    Description: The scope that also lets it list, correct and delete.
    Type: String
    Default: pagepith/manage
    AllowedPattern: "[^ ]+"
  AlarmEmail:
    Description: Where alarms are sent. Optional; the topic is an output.
    Type: String
    Default: ""
  LogRetentionDays:
    Type: Number
    Default: 30
    AllowedValues: [1, 3, 7, 14, 30, 60, 90, 180, 365]

Rules:
  LlmNeedsModel:
    RuleCondition: !Not [!Equals [!Ref LlmProvider, none]]
    Assertions:
      - Assert: !Not [!Equals [!Ref LlmModel, ""]]
        AssertDescription: LlmModel is needed with an LlmProvider.
  OpenAiNeedsAddress:
    RuleCondition: !Equals [!Ref LlmProvider, openai]
    Assertions:
      - Assert: !Not [!Equals [!Ref LlmBaseUrl, ""]]
        AssertDescription: LlmBaseUrl is needed with the provider openai.
  VpcNeedsBoth:
    RuleCondition: !Or [!Not [!Equals [!Ref VpcSubnetIds, ""]], !Not [!Equals [!Ref VpcSecurityGroupIds, ""]]]
    Assertions:
      - Assert: !And [!Not [!Equals [!Ref VpcSubnetIds, ""]], !Not [!Equals [!Ref VpcSecurityGroupIds, ""]]]
        AssertDescription: VpcSubnetIds and VpcSecurityGroupIds are needed together.
  JwtNeedsAudience:
    RuleCondition: !Not [!Equals [!Ref JwtIssuer, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref JwtAudience, ""]]
        AssertDescription: JwtAudience is needed with a JwtIssuer.

Conditions:
  HasSiteMemory: !Equals [!Ref SiteMemory, "true"]
  HasBackfillBucket: !Not [!Equals [!Ref BackfillBucket, ""]]
  HasEventBus: !Not [!Equals [!Ref ResultEventBus, ""]]
  HasBedrock: !Equals [!Ref LlmProvider, bedrock]
  HasLlmSecret: !Not [!Equals [!Ref LlmSecretArn, ""]]
  KeepsLlmAnswers: !Equals [!Ref KeepLlmAnswers, "true"]
  HasRetraining: !Equals [!Ref Retraining, "true"]
  HasKey: !Not [!Equals [!Ref KmsKeyArn, ""]]
  HasVpc: !Not [!Equals [!Ref VpcSubnetIds, ""]]
  HasJwt: !Not [!Equals [!Ref JwtIssuer, ""]]

Globals:
  Function:
    Runtime: python3.13
    Architectures: [x86_64]
    MemorySize: 1769  # One whole vCPU.
    Layers: [!Ref CoreLayer]
    VpcConfig: !If
      - HasVpc
      - {SubnetIds: !Split [",", !Ref VpcSubnetIds], SecurityGroupIds: !Split [",", !Ref VpcSecurityGroupIds]}
      - !Ref AWS::NoValue
    Environment:
      Variables:
        ORT_DISABLE_TELEMETRY: "1"
        OPENBLAS_NUM_THREADS: "1"
        POWERTOOLS_SERVICE_NAME: !Ref AWS::StackName
        POWERTOOLS_METRICS_NAMESPACE: pagepith
        PAGES_BUCKET: !Ref PagesBucket
        RESULTS_BUCKET: !Ref ResultsBucket
        MODELS_BUCKET: !Ref ModelsBucket
        PROFILES_TABLE: !If [HasSiteMemory, !Ref ProfilesTable, ""]
        QUALITY_THRESHOLD: !Ref QualityThreshold
        MAX_PAGE_BYTES: !Ref MaxPageBytes
        MODEL_REFRESH_SECONDS: !Ref ModelRefreshSeconds
        RESULT_FILES: !Ref ResultFiles
        RESULT_EVENT_BUS: !Ref ResultEventBus

Resources:
  CoreLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: x86_64, WorkingDirectory: .}
    Properties:
      ContentUri: layers/core
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [x86_64]
      RetentionPolicy: Delete

  # Storage

  PagesBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    DependsOn: IngestQueuePolicy
    Properties:
      # Named, so that the queue's policy can exist first without a circular dependency.
      BucketName: !Sub ${AWS::StackName}-pages-${AWS::AccountId}-${AWS::Region}
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      BucketEncryption:
        ServerSideEncryptionConfiguration: !If
          - HasKey
          - - ServerSideEncryptionByDefault: {SSEAlgorithm: "aws:kms", KMSMasterKeyID: !Ref KmsKeyArn}
              BucketKeyEnabled: true
          - - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      # Version IDs tell one upload from the next, even of the same bytes within a second.
      VersioningConfiguration: {Status: Enabled}
      LifecycleConfiguration:
        Rules:
          - Status: Enabled
            NoncurrentVersionExpiration: {NoncurrentDays: 7}
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}
            ExpiredObjectDeleteMarker: true
          - Status: Enabled
            Prefix: api/expiring/
            ExpirationInDays: !Ref ExtractRetentionDays
            NoncurrentVersionExpiration: {NoncurrentDays: 1}
      NotificationConfiguration:
        QueueConfigurations: [{Event: "s3:ObjectCreated:*", Queue: !GetAtt IngestQueue.Arn}]

  PagesBucketPolicy:
    Type: AWS::S3::BucketPolicy
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref PagesBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt PagesBucket.Arn, !Sub "${PagesBucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  ResultsBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      BucketEncryption:
        ServerSideEncryptionConfiguration: !If
          - HasKey
          - - ServerSideEncryptionByDefault: {SSEAlgorithm: "aws:kms", KMSMasterKeyID: !Ref KmsKeyArn}
              BucketKeyEnabled: true
          - - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      LifecycleConfiguration:
        Rules:
          - {Status: Enabled, Prefix: _pagepith/scratch/, ExpirationInDays: 14}
          - {Status: Enabled, Prefix: _pagepith/answers/, ExpirationInDays: 1}
          - {Status: Enabled, Prefix: api/expiring/, ExpirationInDays: !Ref ExtractRetentionDays}

  ResultsBucketPolicy:
    Type: AWS::S3::BucketPolicy
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref ResultsBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt ResultsBucket.Arn, !Sub "${ResultsBucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  ModelsBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      BucketEncryption:
        ServerSideEncryptionConfiguration: !If
          - HasKey
          - - ServerSideEncryptionByDefault: {SSEAlgorithm: "aws:kms", KMSMasterKeyID: !Ref KmsKeyArn}
              BucketKeyEnabled: true
          - - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      VersioningConfiguration: {Status: Enabled}

  ModelsBucketPolicy:
    Type: AWS::S3::BucketPolicy
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref ModelsBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt ModelsBucket.Arn, !Sub "${ModelsBucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}
          - Sid: BundlesAreImmutable
            Effect: Deny
            Principal: "*"
            Action: s3:PutObject
            Resource: !Sub "${ModelsBucket.Arn}/bundles/*"
            Condition: {"Null": {s3:if-none-match: "true"}}

  TrainingBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      BucketEncryption:
        ServerSideEncryptionConfiguration: !If
          - HasKey
          - - ServerSideEncryptionByDefault: {SSEAlgorithm: "aws:kms", KMSMasterKeyID: !Ref KmsKeyArn}
              BucketKeyEnabled: true
          - - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      LifecycleConfiguration:
        Rules:
          - {Status: Enabled, Prefix: checkpoints/, ExpirationInDays: 14}
          - {Status: Enabled, AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}}

  TrainingBucketPolicy:
    Type: AWS::S3::BucketPolicy
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref TrainingBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt TrainingBucket.Arn, !Sub "${TrainingBucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  ProfilesTable:
    Type: AWS::DynamoDB::Table
    Condition: HasSiteMemory
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: site, AttributeType: S}]
      KeySchema: [{AttributeName: site, KeyType: HASH}]
      SSESpecification: !If
        - HasKey
        - {SSEEnabled: true, SSEType: KMS, KMSMasterKeyId: !Ref KmsKeyArn}
        - !Ref AWS::NoValue

  # Queues. Each visibility timeout is six times its function's timeout. A function counts its own attempts,
  # and sets a message aside itself. SQS also counts throttled deliveries, so its maxReceiveCount is only a
  # last resort, to be reached before the message would expire.

  # A message gets one try in a batch. SQS then moves it to the retry queue, where it runs alone, so a
  # page that kills the function takes no other page to the dead letters.
  IngestQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: !If [HasKey, false, true]
      KmsMasterKeyId: !If [HasKey, !Ref KmsKeyArn, !Ref AWS::NoValue]
      MessageRetentionPeriod: 604800
      VisibilityTimeout: 720
      RedrivePolicy: {deadLetterTargetArn: !GetAtt RetryQueue.Arn, maxReceiveCount: 1}

  RetryQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: !If [HasKey, false, true]
      KmsMasterKeyId: !If [HasKey, !Ref KmsKeyArn, !Ref AWS::NoValue]
      MessageRetentionPeriod: 604800
      VisibilityTimeout: 720
      RedrivePolicy: {deadLetterTargetArn: !GetAtt IngestDeadLetters.Arn, maxReceiveCount: 500}

  FallbackQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: !If [HasKey, false, true]
      KmsMasterKeyId: !If [HasKey, !Ref KmsKeyArn, !Ref AWS::NoValue]
      MessageRetentionPeriod: 604800
      VisibilityTimeout: 1800
      RedrivePolicy: {deadLetterTargetArn: !GetAtt FallbackDeadLetters.Arn, maxReceiveCount: 200}

  ArchiveQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: !If [HasKey, false, true]
      KmsMasterKeyId: !If [HasKey, !Ref KmsKeyArn, !Ref AWS::NoValue]
      MessageRetentionPeriod: 604800
      VisibilityTimeout: 3600
      RedrivePolicy: {deadLetterTargetArn: !GetAtt ArchiveDeadLetters.Arn, maxReceiveCount: 100}

  IngestDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: !If [HasKey, false, true]
      KmsMasterKeyId: !If [HasKey, !Ref KmsKeyArn, !Ref AWS::NoValue]
      MessageRetentionPeriod: 1209600

  FallbackDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: !If [HasKey, false, true]
      KmsMasterKeyId: !If [HasKey, !Ref KmsKeyArn, !Ref AWS::NoValue]
      MessageRetentionPeriod: 1209600

  ArchiveDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: !If [HasKey, false, true]
      KmsMasterKeyId: !If [HasKey, !Ref KmsKeyArn, !Ref AWS::NoValue]
      MessageRetentionPeriod: 1209600

  IngestQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref IngestQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: s3.amazonaws.com}
            Action: sqs:SendMessage
            Resource: !GetAtt IngestQueue.Arn
            Condition:
              ArnEquals:
                aws:SourceArn: !Sub arn:${AWS::Partition}:s3:::${AWS::StackName}-pages-${AWS::AccountId}-${AWS::Region}
              StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}

  # Permissions that several functions need. Without s3:ListBucket, a missing key answers 403, not 404.

  ServingPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: s3:ListBucket
            Resource: [!GetAtt ModelsBucket.Arn, !GetAtt PagesBucket.Arn, !GetAtt ResultsBucket.Arn]
          - Effect: Allow
            Action: s3:GetObject
            Resource:
              - !Sub "${ModelsBucket.Arn}/current.json"
              - !Sub "${ModelsBucket.Arn}/site-rules.toml"
              - !Sub "${ModelsBucket.Arn}/bundles/*"
          - !If
            - HasSiteMemory
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem]
              Resource: !GetAtt ProfilesTable.Arn
            - !Ref AWS::NoValue

  PipelinePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: s3:GetObject
            Resource: !Sub "${PagesBucket.Arn}/*"
          - Effect: Allow
            # A writer takes back what it wrote for a page that was deleted meanwhile.
            Action: [s3:GetObject, s3:PutObject, s3:DeleteObject]
            Resource: !Sub "${ResultsBucket.Arn}/*"
          - !If
            - HasEventBus
            - Effect: Allow
              Action: events:PutEvents
              Resource: !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:event-bus/${ResultEventBus}
            - !Ref AWS::NoValue
          - !If
            - HasBackfillBucket
            - Effect: Allow
              Action: [s3:GetObject, s3:ListBucket]
              Resource:
                - !Sub arn:${AWS::Partition}:s3:::${BackfillBucket}
                - !Sub arn:${AWS::Partition}:s3:::${BackfillBucket}/*
            - !Ref AWS::NoValue

  KeyPolicy:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasKey
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [kms:Decrypt, kms:GenerateDataKey]
            Resource: !Ref KmsKeyArn
            Condition:
              StringEquals:
                kms:ViaService:
                  - !Sub s3.${AWS::Region}.amazonaws.com
                  - !Sub sqs.${AWS::Region}.amazonaws.com
                  - !Sub dynamodb.${AWS::Region}.amazonaws.com
                  - !Sub secretsmanager.${AWS::Region}.amazonaws.com

  # Lambda makes a function's network interfaces with its role, and needs these on every resource. Only calls
  # from a function's own code carry lambda:SourceFunctionArn, so the code is not allowed them.
  NetworkPolicy:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasVpc
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action:
              - ec2:CreateNetworkInterface
              - ec2:DeleteNetworkInterface
              - ec2:DescribeNetworkInterfaces
              - ec2:DescribeSubnets
              - ec2:AssignPrivateIpAddresses
              - ec2:UnassignPrivateIpAddresses
            Resource: "*"
          - Effect: Deny
            Action: ec2:*
            Resource: "*"
            Condition: {ArnLike: {lambda:SourceFunctionArn: !Sub "arn:${AWS::Partition}:lambda:*:*:function:*"}}

  # Ingest

  IngestFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      CodeUri: functions
      Handler: functions.ingest.app.handler
      Role: !GetAtt IngestRole.Arn
      Timeout: 120
      LoggingConfig: {LogGroup: !Ref IngestLogs}
      # An event that another bucket sent directly, and that Lambda gave up, goes on as a message.
      DeadLetterQueue: {Type: SQS, TargetArn: !GetAtt RetryQueue.Arn}
      Environment:
        Variables:
          FALLBACK_QUEUE: !Ref FallbackQueue
          ARCHIVE_QUEUE: !Ref ArchiveQueue
          DEAD_LETTERS: !Ref IngestDeadLetters
          MAX_ATTEMPTS: "4"
      Events:
        Pages:
          Type: SQS
          Properties:
            Queue: !GetAtt IngestQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: !Ref IngestConcurrency}
        Retries:
          Type: SQS
          Properties:
            Queue: !GetAtt RetryQueue.Arn
            BatchSize: 1
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: !Ref IngestConcurrency}

  IngestRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      ManagedPolicyArns:
        - !Ref ServingPolicy
        - !Ref PipelinePolicy
        - !If [HasKey, !Ref KeyPolicy, !Ref AWS::NoValue]
        - !If [HasVpc, !Ref NetworkPolicy, !Ref AWS::NoValue]
      Policies:
        - PolicyName: ingest
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt IngestLogs.Arn
              - Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
                Resource: [!GetAtt IngestQueue.Arn, !GetAtt RetryQueue.Arn]
              - Effect: Allow
                Action: sqs:SendMessage
                Resource:
                  - !GetAtt RetryQueue.Arn
                  - !GetAtt FallbackQueue.Arn
                  - !GetAtt ArchiveQueue.Arn
                  - !GetAtt IngestDeadLetters.Arn

  IngestLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays
      KmsKeyId: !If [HasKey, !Ref KmsKeyArn, !Ref AWS::NoValue]

  # Fallback

  FallbackFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      CodeUri: functions
      Handler: functions.fallback.app.handler
      Role: !GetAtt FallbackRole.Arn
      Timeout: 300
      LoggingConfig: {LogGroup: !Ref FallbackLogs}
      Environment:
        Variables:
          DEAD_LETTERS: !Ref FallbackDeadLetters
          MAX_ATTEMPTS: "4"
          LLM_PROVIDER: !Ref LlmProvider
          LLM_MODEL: !Ref LlmModel
          LLM_BASE_URL: !Ref LlmBaseUrl
          LLM_SECRET_ARN: !Ref LlmSecretArn
          LLM_PAGE_TOKENS: !Ref LlmPageTokens
          LLM_ANSWER_TOKENS: !Ref LlmAnswerTokens
          MODEL_LABELS_BUCKET: !If [KeepsLlmAnswers, !Ref TrainingBucket, ""]
      Events:
        Doubtful:
          Type: SQS
          Properties:
            Queue: !GetAtt FallbackQueue.Arn
            BatchSize: 1
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: !Ref FallbackConcurrency}

  FallbackRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      ManagedPolicyArns:
        - !Ref ServingPolicy
        - !Ref PipelinePolicy
        - !If [HasKey, !Ref KeyPolicy, !Ref AWS::NoValue]
        - !If [HasVpc, !Ref NetworkPolicy, !Ref AWS::NoValue]
      Policies:
        - PolicyName: fallback
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt FallbackLogs.Arn
              - Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
                Resource: !GetAtt FallbackQueue.Arn
              - Effect: Allow
                Action: sqs:SendMessage
                Resource: !GetAtt FallbackDeadLetters.Arn
              - !If
                - HasBedrock
                - Effect: Allow
                  Action: bedrock:InvokeModel
                  Resource:
                    - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}::foundation-model/${LlmModel}
                    - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:inference-profile/${LlmModel}
                - !Ref AWS::NoValue
              # An inference profile passes the call on to its model in another region.
              - !If
                - HasBedrock
                - Effect: Allow
                  Action: bedrock:InvokeModel
                  Resource: !Sub arn:${AWS::Partition}:bedrock:*::foundation-model/*
                  Condition:
                    StringEquals:
                      bedrock:InferenceProfileArn: !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:inference-profile/${LlmModel}
                - !Ref AWS::NoValue
              - !If
                - HasLlmSecret
                - Effect: Allow
                  Action: secretsmanager:GetSecretValue
                  Resource: !Ref LlmSecretArn
                - !Ref AWS::NoValue
              - !If
                - KeepsLlmAnswers
                - Effect: Allow
                  Action: [s3:PutObject, s3:DeleteObject]
                  Resource: !Sub "${TrainingBucket.Arn}/model-labelled/*"
                - !Ref AWS::NoValue

  FallbackLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays
      KmsKeyId: !If [HasKey, !Ref KmsKeyArn, !Ref AWS::NoValue]

  # WARC files

  ArchiveFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      CodeUri: functions
      Handler: functions.archive.app.handler
      Role: !GetAtt ArchiveRole.Arn
      Timeout: 600
      EphemeralStorage: {Size: 2048}
      LoggingConfig: {LogGroup: !Ref ArchiveLogs}
      Environment:
        Variables:
          ARCHIVE_QUEUE: !Ref ArchiveQueue
          INGEST_QUEUE: !Ref IngestQueue
          DEAD_LETTERS: !Ref ArchiveDeadLetters
          MAX_ATTEMPTS: "8"
          PART_PAGES: "200"
      Events:
        Archives:
          Type: SQS
          Properties:
            Queue: !GetAtt ArchiveQueue.Arn
            BatchSize: 1
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: !Ref IngestConcurrency}

  ArchiveRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      ManagedPolicyArns:
        - !Ref ServingPolicy
        - !Ref PipelinePolicy
        - !If [HasKey, !Ref KeyPolicy, !Ref AWS::NoValue]
        - !If [HasVpc, !Ref NetworkPolicy, !Ref AWS::NoValue]
      Policies:
        - PolicyName: archive
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt ArchiveLogs.Arn
              - Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes, sqs:SendMessage]
                Resource: !GetAtt ArchiveQueue.Arn
              - Effect: Allow
                Action: sqs:SendMessage
                Resource: [!GetAtt IngestQueue.Arn, !GetAtt ArchiveDeadLetters.Arn]

  ArchiveLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays
      KmsKeyId: !If [HasKey, !Ref KmsKeyArn, !Ref AWS::NoValue]

  # HTTP API

  Api:
    Type: AWS::Serverless::HttpApi
    Properties:
      Auth: {EnableIamAuthorizer: true, DefaultAuthorizer: AWS_IAM}
      DefaultRouteSettings:
        ThrottlingRateLimit: !Ref ApiRequestsPerSecond
        ThrottlingBurstLimit: !Ref ApiRequestsPerSecond
      AccessLogSettings:
        DestinationArn: !GetAtt ApiAccessLogs.Arn
        Format: '{"request_id":"$context.requestId","route":"$context.routeKey","status":"$context.status","caller":"$context.identity.userArn","ms":"$context.responseLatency"}'

  ApiAccessLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays
      KmsKeyId: !If [HasKey, !Ref KmsKeyArn, !Ref AWS::NoValue]

  ApiFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      CodeUri: functions
      Handler: functions.api.app.handler
      Role: !GetAtt ApiRole.Arn
      Timeout: 29
      LoggingConfig: {LogGroup: !Ref ApiLogs}
      Environment:
        Variables:
          TRAINING_BUCKET: !Ref TrainingBucket
          FALLBACK_QUEUE: !Ref FallbackQueue
          ARCHIVE_QUEUE: !Ref ArchiveQueue
      Events:
        Extract: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /extract}}
        Upload: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /pages}}
        Results: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: /results}}
        Result: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/results/{id}"}}
        Delete: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/results/{id}"}}
        Correct: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /corrections}}
        Corrections: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: /corrections}}
        Withdraw: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/corrections/{id}"}}
        Health: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: /health}}

  ApiRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      # A correction may name any page, and rewrites its result.
      ManagedPolicyArns:
        - !Ref ServingPolicy
        - !Ref PipelinePolicy
        - !If [HasKey, !Ref KeyPolicy, !Ref AWS::NoValue]
        - !If [HasVpc, !Ref NetworkPolicy, !Ref AWS::NoValue]
      Policies:
        - PolicyName: api
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt ApiLogs.Arn
              - Effect: Allow
                Action: [s3:PutObject, s3:DeleteObject, s3:DeleteObjectVersion]
                Resource: !Sub "${PagesBucket.Arn}/api/*"
              - Effect: Allow
                Action: s3:ListBucketVersions
                Resource: !GetAtt PagesBucket.Arn
              - Effect: Allow
                Action: s3:DeleteObject
                Resource: !Sub "${TrainingBucket.Arn}/model-labelled/*"
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject, s3:DeleteObject]
                Resource: !Sub "${TrainingBucket.Arn}/corrections/*"
              - Effect: Allow
                Action: s3:ListBucket
                Resource: !GetAtt TrainingBucket.Arn
              - Effect: Allow
                Action: sqs:SendMessage
                Resource: [!GetAtt FallbackQueue.Arn, !GetAtt ArchiveQueue.Arn]

  ApiLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays
      KmsKeyId: !If [HasKey, !Ref KmsKeyArn, !Ref AWS::NoValue]

  # Nested stacks

  Monitoring:
    Type: AWS::Serverless::Application
    Properties:
      Location: infra/monitoring.yaml
      Parameters:
        ServiceName: !Ref AWS::StackName
        AlarmEmail: !Ref AlarmEmail
        ApiId: !Ref Api
        IngestFunction: !Ref IngestFunction
        FallbackFunction: !Ref FallbackFunction
        ArchiveFunction: !Ref ArchiveFunction
        ApiFunction: !Ref ApiFunction
        IngestQueue: !GetAtt IngestQueue.QueueName
        RetryQueue: !GetAtt RetryQueue.QueueName
        FallbackQueue: !GetAtt FallbackQueue.QueueName
        ArchiveQueue: !GetAtt ArchiveQueue.QueueName
        IngestDeadLetters: !GetAtt IngestDeadLetters.QueueName
        FallbackDeadLetters: !GetAtt FallbackDeadLetters.QueueName
        ArchiveDeadLetters: !GetAtt ArchiveDeadLetters.QueueName

  JwtApi:
    Type: AWS::Serverless::Application
    Condition: HasJwt
    Properties:
      Location: infra/jwt_api.yaml
      Parameters:
        ServiceName: !Ref AWS::StackName
        FunctionArn: !GetAtt ApiFunction.Arn
        AccessLogsArn: !GetAtt ApiAccessLogs.Arn
        AlarmTopic: !GetAtt Monitoring.Outputs.AlarmTopic
        RequestsPerSecond: !Ref ApiRequestsPerSecond
        Issuer: !Ref JwtIssuer
        Audience: !Ref JwtAudience
        ExtractScope: !Ref JwtExtractScope
        ManageScope: !Ref JwtManageScope

  Training:
    Type: AWS::Serverless::Application
    Condition: HasRetraining
    Properties:
      Location: infra/training.yaml
      Parameters:
        ServiceName: !Ref AWS::StackName
        CoreLayer: !Ref CoreLayer
        TrainingBucket: !Ref TrainingBucket
        ModelsBucket: !Ref ModelsBucket
        AlarmTopic: !GetAtt Monitoring.Outputs.AlarmTopic
        Schedule: !Ref RetrainingSchedule
        InstanceType: !Ref TrainingInstanceType
        MaxSeconds: !Ref TrainingMaxSeconds
        Image: !Ref TrainingImage
        Hyperparameters: !Ref TrainingHyperparameters
        LogRetentionDays: !Ref LogRetentionDays
        KmsKeyArn: !Ref KmsKeyArn
        KeyPolicy: !If [HasKey, !Ref KeyPolicy, ""]
        VpcSubnetIds: !Ref VpcSubnetIds
        VpcSecurityGroupIds: !Ref VpcSecurityGroupIds
        NetworkPolicy: !If [HasVpc, !Ref NetworkPolicy, ""]

Outputs:
  ApiUrl: {Value: !GetAtt Api.ApiEndpoint}
  JwtApiUrl: {Condition: HasJwt, Value: !GetAtt JwtApi.Outputs.Url}
  PagesBucket: {Value: !Ref PagesBucket}
  ResultsBucket: {Value: !Ref ResultsBucket}
  ModelsBucket: {Value: !Ref ModelsBucket}
  TrainingBucket: {Value: !Ref TrainingBucket}
  IngestQueue: {Value: !Ref IngestQueue}
  RetryQueue: {Value: !Ref RetryQueue}
  FallbackQueue: {Value: !Ref FallbackQueue}
  ArchiveQueue: {Value: !Ref ArchiveQueue}
  IngestDeadLetters: {Value: !Ref IngestDeadLetters}
  FallbackDeadLetters: {Value: !Ref FallbackDeadLetters}
  ArchiveDeadLetters: {Value: !Ref ArchiveDeadLetters}
  BackfillBucket: {Condition: HasBackfillBucket, Value: !Ref BackfillBucket}
  AlarmTopic: {Value: !GetAtt Monitoring.Outputs.AlarmTopic}
  TrainingJobSettings: {Condition: HasRetraining, Value: !GetAtt Training.Outputs.JobSettings}
